; ALFWorld: one room of receptacles, and one hand.

(:requirements :adl :derived-predicates :kinds :deeds)

(:predicates (inside ?x ?receptacle) (state ?x ?state) (close ?x ?y) (searched ?receptacle)
             (holds ?agent ?x) (holds_rh ?agent ?x) (did ?verb ?x))

; --- Going and looking. What normally has a door is taken to be closed until it is seen into.

(:derived (shut ?r)
  (or (state ?r closed) (and (can ?r closable) (not (state ?r open)) (not (searched ?r)))))

(:action go
  :words "go to ?r"
  :parameters (?r)
  :precondition (and (category ?r receptacle) (not (close agent ?r)))
  :effect (and
    (close agent ?r)
    (when (not (shut ?r)) (searched ?r))
    (forall (?y) (and (not (close agent ?y))
                      (when (close ?r ?y) (close agent ?y))
                      (when (inside ?y ?r) (close agent ?y))))))

(:action examine
  :words "examine ?r"
  :parameters (?r)
  :precondition (and (category ?r receptacle) (close agent ?r) (not (shut ?r)))
  :effect (searched ?r))

(:action open
  :words "open ?r"
  :parameters (?r)
  :precondition (and (category ?r receptacle) (close agent ?r) (shut ?r))
  :effect (and (state ?r open) (not (state ?r closed)) (searched ?r)))

(:action close
  :words "close ?r"
  :parameters (?r)
  :precondition (and (category ?r receptacle) (close agent ?r) (state ?r open))
  :effect (and (state ?r closed) (not (state ?r open))))

; --- Taking and putting

(:derived (portable ?x) (and (is ?x thing) (not (category ?x receptacle)) (not (is ?x lamp))))
(:derived (free-hand) (not (exists (?x) (holds agent ?x))))

(:action take
  :words "take ?x from ?r"
  :parameters (?x ?r)
  :precondition (and (portable ?x) (inside ?x ?r) (close agent ?r) (searched ?r) (not (shut ?r))
                     (free-hand))
  :effect (and (holds agent ?x) (holds_rh agent ?x) (forall (?y) (not (inside ?x ?y)))))

(:action put
  :words "move ?x to ?r"
  :parameters (?x ?r)
  :precondition (and (portable ?x) (category ?r receptacle) (close agent ?r) (holds agent ?x)
                     (not (shut ?r)))
  :usually (is ?r shelving)
  :effect (and (inside ?x ?r) (not (holds agent ?x)) (not (holds_rh agent ?x))))

; --- Treating. The knowledge graph says what affords it; the appliance may stay closed.

(:action heat
  :words "heat ?x with ?r"
  :parameters (?x ?r)
  :precondition (and (category ?r receptacle) (affords ?r heat) (close agent ?r) (holds agent ?x))
  :effect (and (state ?x hot) (not (state ?x cold))))

(:action cool
  :words "cool ?x with ?r"
  :parameters (?x ?r)
  :precondition (and (category ?r receptacle) (affords ?r cool) (close agent ?r) (holds agent ?x))
  :effect (and (state ?x cold) (not (state ?x hot))))

(:action clean
  :words "clean ?x with ?r"
  :parameters (?x ?r)
  :precondition (and (category ?r receptacle) (affords ?r clean) (close agent ?r) (holds agent ?x))
  :effect (state ?x clean))

(:derived (at-hand ?x) (exists (?r) (and (inside ?x ?r) (close agent ?r) (searched ?r))))

(:action use
  :words "use ?x"
  :parameters (?x - lamp)
  :precondition (and (at-hand ?x) (not (state ?x on)))
  :effect (and (state ?x on) (close agent ?x)))

(:invariant "the agent has only one hand" () (at-least 2 (?x) (holds agent ?x)))
