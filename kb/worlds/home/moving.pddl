; Getting about: walking, doors, and what is within reach.
; Of the ways in which something may hold, the usual one is written first.

; --- Reach. To be at a table is to reach all that it bears. A floor is too wide for that.

(:derived (here ?x) (exists (?r) (and (room ?x ?r) (stands agent ?r))))
(:derived (carried ?x) (and (can ?x grabbable) (bears agent ?x)))

(:derived (near ?x)
  (or (close agent ?x)
      (exists (?y) (and (bears ?y ?x) (not (is ?y ground)) (or (= ?y agent) (close agent ?y))))))

(:derived (shut ?x) (exists (?c) (and (can ?c can_open) (state ?c closed) (within ?x ?c))))
(:derived (at-hand ?x) (and (not (absent ?x)) (near ?x) (not (shut ?x))))

; --- Walking

; What stands by a thing is in reach too, as a tap is from its sink.
(:derived (adjoins ?x ?y)
  (and (lived-in) (is ?x thing) (is ?y thing) (or (close ?x ?y) (close ?y ?x))))

(:predicates (near-sighted))  ; the robot sees what is on a table only from beside it

(:action walk
  :words "walk to ?x"
  :duration 4
  :parameters (?x)
  :precondition (and (not (absent ?x)) (not (carried ?x)) (not (off-limits ?x)) (way-to ?x)
                     (imply (is ?x room) (lived-in)))
  :effect (and
    (forall (?y) (and (not (close agent ?y)) (not (facing agent ?y)) (not (stands agent ?y))))
    (when (is ?x room) (and (stands agent ?x) (searched ?x)))
    (when (not (is ?x room)) (close agent ?x))
    (when (and (near-sighted) (not (state ?x closed))) (searched ?x))
    (forall (?y) (and
      (when (and (bears ?y ?x) (is ?y thing) (not (is ?y ground))) (close agent ?y))
      (when (and (adjoins ?x ?y) (not (can ?x grabbable)) (not (can ?y grabbable)))
        (close agent ?y))
      (when (and (room ?x ?y) (not (doorway ?x))) (stands agent ?y))
      (when (and (stands agent ?y) (doorway ?x)) (stands agent ?y))))))

; --- Doors. One is walked up to from either of its rooms, and opened from there.
; A passage of the floor plan is a doorway too. It is a word and not a thing, so it is never shut.

(:predicates
  (blocked ?from ?room)  ; the robot has failed to get through
  ; A room that is barred or that no route reaches, or a thing in one. `way-to` implies this, but
  ; a proof can't see as much through its recursion.
  (off-limits ?x))

(:derived (doorway ?d) (exists (?r) (between ?d ?r)))

(:derived (all-ways-open)
  (and (not (exists (?r ?d) (and (barred ?r) (between ?d ?r))))
       (not (exists (?from ?r) (blocked ?from ?r)))
       (not (exists (?d ?r) (and (between ?d ?r) (state ?d closed))))))

(:derived (way-to ?x)
  (or (and (doorway ?x) (exists (?r) (and (between ?x ?r) (stands agent ?r))))
      (and (not (doorway ?x))
           (or (all-ways-open)
               (and (is ?x room) (passable ?x))
               (exists (?r) (and (room ?x ?r) (passable ?r)))))))

; Rooms that no chain of doors joins are taken to be open to each other.
(:derived (passable ?r)
  (or (exists (?d ?from) (and (between ?d ?r) (between ?d ?from) (not (= ?r ?from))
                              (not (state ?d closed)) (not (blocked ?from ?r)) (not (barred ?r))
                              (passable ?from)))
      (exists (?from) (and (stands agent ?from) (not (joined ?r ?from))))
      (stands agent ?r)))

(:derived (joined ?r ?other)
  (exists (?d ?next)
    (and (between ?d ?r) (between ?d ?next) (or (= ?next ?other) (joined ?next ?other)))))

; --- Looking and touching, which change nothing

(:action turnto
  :words "turn to ?x"
  :duration 1
  :parameters (?x - thing)
  :precondition (and (lived-in) (or (near ?x) (here ?x)))
  :effect (and (forall (?y) (not (facing agent ?y))) (facing agent ?x)))

(:action lookat :words "look at ?x" :duration 1 :parameters (?x) :precondition (facing agent ?x))
(:action pointat :like lookat :words "point at ?x")
(:action touch :words "touch ?x" :parameters (?x - thing) :precondition (and (lived-in) (at-hand ?x)))
