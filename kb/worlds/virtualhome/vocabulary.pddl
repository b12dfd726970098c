; What can be said of a home. The other files in this folder are parts of the same domain.

(:requirements :adl :derived-predicates :kinds :deeds)

(:predicates
  ; What the agent sees.
  (on ?x ?y) (inside ?x ?container) (room ?x ?room) (state ?x ?state)
  (close ?x ?y) (facing ?x ?y) (between ?door ?room) (searched ?place)
  (holds ?agent ?x) (holds_rh ?agent ?x) (holds_lh ?agent ?x)

  ; Its notes of what it has done.
  (opened ?x) (lit ?x) (paused ?x) (in-transit ?x) (spent ?x)
  (crossing ?door) (threshold ?door) (taken-from ?x ?place ?relation)

  ; What it has just done: (did grab ?x). An action with no thing is done to the agent.
  (did ?verb ?x)

  ; What the task in hand says of a thing: (asked ?tap on), (asked-not ?mug inside).
  (asked ?x ?word) (asked-not ?x ?word) (asked-at ?x ?y) (asked-into-room ?x)
  (in-words)  ; it was asked in words, and not as a goal in logic

  ; The usual place for a thing that is held, and what the agent's body is like.
  (belongs ?x ?place) (one-armed))

; The relations of a goal, where they are not plain facts.

(:derived (in ?x ?y)
  (or (and (not (is ?y room)) (inside ?x ?y))
      (and (is ?y room) (or (room ?x ?y) (and (holds agent ?x) (room agent ?y))))))

(:derived (next-to ?x ?y)
  (or (and (not (= ?y agent)) (close ?x ?y))
      (and (= ?y agent) (close agent ?x))
      (and (= ?x agent) (holds agent ?y))
      (and (= ?y agent) (holds agent ?x))))

; Naming the hands lets a proof count them.
(:derived (in-hand ?agent ?x)
  (and (holds ?agent ?x) (or (holds_rh ?agent ?x) (holds_lh ?agent ?x))))
