; What can be said of a home. The other files in this folder are parts of the same domain.
; A variable called ?s or ?t stands for a substance, which is a word such as `water`, not a thing.

(:requirements :adl :derived-predicates :kinds :deeds :substances)

(:predicates
  ; Each thing has one support: it is on or inside another thing, is held, or stands in a room.
  (on ?x ?y) (inside ?x ?y) (holds ?holder ?x) (stands ?x ?room)
  (holds_rh ?agent ?x) (holds_lh ?agent ?x)
  (attached ?x ?y) (draped ?x ?y) (overlaid ?x ?y)  ; ways of being on something
  (close ?x ?y) (under ?x ?y) (facing ?x ?y) (between ?door ?room) (searched ?place)
  (state ?x ?state)
  (contains ?x ?s) (covered ?x ?s) (saturated ?x ?s)
  (absent ?x)  ; it is used up, or not yet made
  (made ?recipe)
  (going ?person ?place)  ; the world knows this, and the agent doesn't

  ; What the agent notes of its own doing.
  (opened ?x) (lit ?x) (paused ?x) (fetched ?x) (taken-away ?x)
  (taken-from ?x ?place ?relation) (borrowed ?x ?place ?relation)

  ; What it has just done: (did grab ?x). An action with no thing is done to the agent.
  (did ?verb ?x)

  ; What the task in hand says of a thing: (asked ?tap on), (asked-not ?mug inside).
  (asked ?x ?word) (asked-not ?x ?word) (asked-at ?x ?y) (asked-into-room ?x) (moved-later ?x)

  ; The usual place for a thing that is held, and what the agent's body is like.
  (belongs ?x ?place) (one-armed) (barred ?room)

  ; True of people's homes, and false of a BEHAVIOR activity, whose rules are in places stricter.
  (lived-in)

  ; The rest never change. They are read from kb/vocabulary, for the things and substances at hand.
  (furnishes ?surface ?room)  ; a few places to put down what is taken to a room
  (visual ?s) (loose ?s)  ; a stain or film, such as dust; and what can be scooped, such as flour
  (made-of ?s ?kind)  ; wine is made of alcohol, and a cake of egg
  (washes-out ?s) (dissolves ?solvent ?s)
  (source ?x ?s ?switch)  ; it gives the substance while the switch is on
  (supplies ?x ?s)  ; a likely place to get a substance from, now or once it has been made
  (soaks ?x ?s)
  (removes ?x ?s ?need)  ; it takes that up, given `nothing`, `power` or a solvent
  (cooks ?heater ?x) (turns ?heater ?s ?t) (melts ?heater ?x ?s) (boils ?heater ?s ?t)
  (half-of ?half ?x) (cut-after ?x ?other) (dices ?x ?s) (dices-cooked ?x ?s)
  (recipe ?recipe ?vessel) (stirred ?recipe) (steeped ?recipe) (run-by ?recipe ?machine)
  (heated-by ?recipe ?heater) (takes ?recipe ?s) (slot ?recipe ?slot) (fills ?x ?slot)
  (raw ?slot) (precooked ?slot) (topped ?slot ?s) (laid-on ?slot ?y)
  (outranks ?recipe ?other) (batch-after ?recipe ?other)
  (makes ?recipe ?s) (bakes ?recipe ?x) (comes-out ?recipe ?state))

; --- Stacks

(:derived (rests ?x ?y) (or (inside ?x ?y) (on ?x ?y) (holds ?y ?x)))

(:derived (bears ?y ?x)
  (or (inside ?x ?y) (on ?x ?y) (holds ?y ?x) (exists (?z) (and (rests ?x ?z) (bears ?y ?z)))))

; An apple on a plate in the fridge is within the fridge.
(:derived (within ?x ?y)
  (or (inside ?x ?y) (exists (?z) (and (bears ?z ?x) (inside ?z ?y)))))

(:derived (room ?x ?r)
  (or (stands ?x ?r) (exists (?y) (and (bears ?y ?x) (stands ?y ?r)))))

; --- The relations of a goal, where they are not plain facts

(:derived (in ?x ?y)
  (or (and (not (is ?y room)) (within ?x ?y))
      (and (is ?y room) (can ?x grabbable) (exists (?z) (and (furnishes ?z ?y) (on ?x ?z))))
      (and (is ?y room) (room ?x ?y))))

(:derived (next-to ?x ?y)
  (or (and (= ?x agent) (near ?y))
      (and (= ?y agent) (near ?x))
      (and (not (= ?x agent)) (not (= ?y agent)) (or (close ?x ?y) (close ?y ?x)))))

; Naming the agent's hands lets a proof count them.
(:derived (in-hand ?holder ?x)
  (and (holds ?holder ?x)
       (or (is ?holder person) (holds_rh ?holder ?x) (holds_lh ?holder ?x))))

(:derived (hangs ?x ?y) (or (attached ?x ?y) (draped ?x ?y)))

(:derived (on-top ?x ?y)
  (and (on ?x ?y) (not (attached ?x ?y)) (or (can ?x cloth) (not (draped ?x ?y)))))

(:derived (touching ?x ?y)
  (or (on ?x ?y) (close ?x ?y) (close ?y ?x) (on ?y ?x) (inside ?x ?y) (inside ?y ?x)))

(:derived (empty ?x) (not (exists (?s) (contains ?x ?s))))

(:derived (somewhere ?s)
  (or (exists (?x) (and (supplies ?x ?s) (contains ?x ?s)))
      (exists (?x) (contains ?x ?s))
      (exists (?x) (covered ?x ?s))
      (exists (?x ?switch) (source ?x ?s ?switch))))

; --- What the task says of a thing

; Only a planner is told what is asked. Manners that depend on it don't bind the simulator.
(:derived (on-an-errand)
  (and (lived-in) (or (exists (?x ?word) (asked ?x ?word)) (exists (?x ?word) (asked-not ?x ?word)))))

(:derived (to-be-moved ?x)
  (or (exists (?y) (asked-at ?x ?y)) (exists (?y) (asked-at ?y ?x)) (moved-later ?x)
      (asked-not ?x on) (asked-not ?x inside) (asked-not ?x close)))

(:derived (concerned ?x)
  (or (to-be-moved ?x) (exists (?word) (asked ?x ?word)) (exists (?word) (asked-not ?x ?word))))

; --- What no action can bring about. Proofs find these for themselves, and look here for words.

(:invariant "nothing is in two opposite states" (?x)
  (or (and (state ?x clean) (state ?x dirty)) (and (state ?x on) (state ?x off))
      (and (state ?x open) (state ?x closed))))

(:invariant "nothing can be on or inside itself" (?x) (bears ?x ?x))
(:invariant "a thing is in one place at a time" (?x) (at-least 2 (?y) (rests ?x ?y)))
(:invariant "a thing hangs in one place at a time" (?x)
  (or (at-least 2 (?y) (hangs ?x ?y)) (at-least 2 (?y) (overlaid ?x ?y))))
(:invariant "the agent has only two hands" () (at-least 3 (?x) (holds agent ?x)))
(:invariant "the agent has only one hand" () (and (one-armed) (at-least 2 (?x) (holds agent ?x))))

; These a proof takes on trust, where they hold at the start, since it can't find them.
(:trust "nothing is both hot and cold" (?x)
  (and (state ?x hot) (or (state ?x cold) (state ?x frozen))))

(:trust "the agent is in one room at a time" (?r ?other)
  (and (stands agent ?r) (stands agent ?other) (not (= ?r ?other))))
