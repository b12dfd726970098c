; Getting about: walking, doors, seats, and what is within reach.
; The planner tries the parts of a disjunction in order, so the most common case is written first.

; --- Reach. The simulator counts a neighbour's neighbours as near. Hearth is stricter.

(:derived (here ?x) (exists (?r) (and (room ?x ?r) (room agent ?r))))

(:derived (near ?x)
  (or (and (close agent ?x) (or (can ?x body_part) (here ?x)))
      (and (pickable ?x) (holds agent ?x))
      (and (here ?x) (by-way-of-another ?x))))

(:derived (by-way-of-another ?x)
  (or (exists (?y) (and (on ?x ?y) (close agent ?y) (not (is ?y ground))))
      (exists (?y) (and (close ?y ?x) (close agent ?y) (adjoins ?y ?x)))))

; A seat and what stands by it; a tap and its sink; and a basin and what lies in it.
(:derived (adjoins ?y ?x)
  (or (can ?y sittable) (can ?x sittable)
      (and (is ?y sink) (is ?x tap)) (and (is ?y tap) (is ?x sink))
      (and (not (can ?y can_open)) (inside ?x ?y))))

(:derived (shut ?x) (exists (?c) (and (inside ?x ?c) (state ?c closed))))

(:derived (at-hand ?x)
  (and (near ?x)
       (not (exists (?c)
         (and (inside ?x ?c) (can ?c can_open) (state ?c closed) (not (inside ?c ?x)))))))

; --- Walking

(:derived (located ?x) (or (is ?x room) (exists (?r) (room ?x ?r)) (holds agent ?x)))
(:derived (mid-doorway) (exists (?d) (crossing ?d)))

(:action walk
  :words "walk to ?x"
  :duration 4
  :parameters (?x)
  :precondition (and (not (can ?x body_part)) (located ?x) (not (seated)) (way-to ?x)
                     (not (mid-doorway)))
  :usually (not (exists (?c) (inside ?x ?c)))  ; walk to the cupboard, not to what is in it
  :effect (and
    (forall (?y) (and (not (close agent ?y)) (not (facing agent ?y))
                      (not (room agent ?y)) (not (threshold ?y))))
    (when (is ?x room) (and (room agent ?x) (searched ?x)))
    (when (not (is ?x room)) (close agent ?x))
    (forall (?y) (and
      (when (room ?x ?y) (room agent ?y))
      (when (and (pickable ?x) (holds agent ?x) (room agent ?y)) (room agent ?y))
      (when (on ?x ?y) (close agent ?y))
      (when (inside ?x ?y) (close agent ?y))
      (when (and (can ?x can_open) (inside ?y ?x)) (close agent ?y))
      (when (and (can ?y body_part) (not (is ?x room))) (close agent ?y))
      ; A walk up to a door ends in the door's own room, so from the far side it must be opened.
      (when (and (type ?x door) (room ?x ?y) (not (all-doors-open)) (not (passable ?y)))
        (crossing ?x))))
    ; The simulator forgets what is in a thing that is carried, and what it was poured into.
    (forall (?held ?y) (when (holds agent ?held)
      (and (not (inside ?y ?held)) (not (inside ?held ?y)))))))

(:action run :like walk :words "run to ?x" :duration 2 :cost 1.1)

; If the thing is out of reach, `find` walks to it.
(:action find
  :words "find ?x"
  :parameters (?x - thing)
  :precondition (or (near ?x) (not (seated)))
  :cost 1.1
  :effect (and
    (close agent ?x)
    (forall (?y) (not (facing agent ?y)))
    (when (and (not (near ?x)) (not (can ?x body_part))) (forall (?y) (and
      (not (close agent ?y))
      (not (room agent ?y))
      (when (can ?y sittable) (not (on agent ?y)))
      (when (room ?x ?y) (room agent ?y))
      (when (or (on ?x ?y) (inside ?x ?y)) (close agent ?y))
      (when (and (can ?x can_open) (inside ?y ?x)) (close agent ?y)))))))

; --- Doors. The simulator walks through closed ones; Hearth opens them first.

(:derived (all-doors-open) (not (exists (?d) (and (type ?d door) (state ?d closed)))))
(:derived (leads-somewhere ?d) (exists (?r) (between ?d ?r)))

(:derived (way-to ?x)
  (or (all-doors-open)
      (and (is ?x room) (passable ?x))
      (and (type ?x door)
           (or (not (leads-somewhere ?x)) (exists (?r) (and (between ?x ?r) (passable ?r)))))
      (and (not (type ?x door)) (exists (?r) (and (room ?x ?r) (passable ?r))))
      (holds agent ?x)))

; A room can be reached through open doors. After closing one, the agent may be on either side.
(:derived (passable ?r)
  (or (exists (?d ?s) (and (between ?d ?r) (between ?d ?s) (not (= ?r ?s))
                           (not (state ?d closed)) (passable ?s)))
      (exists (?s) (and (room agent ?s) (not (= ?r ?s)) (not (joined ?r ?s))
                        (not (shut-in ?r)) (not (shut-in ?s))))
      (room agent ?r)
      (exists (?d) (and (between ?d ?r) (threshold ?d)))))

(:derived (joined ?r ?s)
  (exists (?d ?t) (and (between ?d ?r) (between ?d ?t) (or (= ?t ?s) (joined ?t ?s)))))

; Where a scene doesn't say what a door leads to, it shuts in the room that it stands in,
; unless its name says that it leads outside.
(:derived (outer ?d)
  (or (state ?d front) (state ?d back) (state ?d side) (state ?d entrance) (state ?d entry)
      (state ?d main) (state ?d street) (state ?d outer) (state ?d outside) (state ?d patio)
      (state ?d garden) (state ?d garage) (state ?d balcony) (state ?d porch)))

(:derived (shut-in ?r)
  (exists (?d) (and (type ?d door) (not (leads-somewhere ?d)) (room ?d ?r) (state ?d closed)
                    (not (outer ?d)))))

(:habit "a door that is walked up to from the far side is opened" (?d) (crossing ?d))

; --- Sitting and lying

(:derived (seated) (or (state agent sitting) (state agent lying)))

; A seat takes one thing, unless it is known to take more.
(:derived (seats-four ?s) (or (type ?s couch) (type ?s sofa) (type ?s bed)))
(:derived (seats-two ?s) (or (type ?s loveseat) (type ?s bench) (type ?s pianobench)))
(:derived (sleeps-two ?s) (or (type ?s couch) (type ?s sofa) (type ?s loveseat) (type ?s bathtub)))

(:derived (room-to-sit ?s)
  (or (and (seats-four ?s) (not (at-least 4 (?x) (on ?x ?s))))
      (and (seats-two ?s) (not (at-least 2 (?x) (on ?x ?s))))
      (not (exists (?x) (on ?x ?s)))))

(:derived (room-to-lie ?s)
  (or (and (type ?s bed) (not (at-least 3 (?x) (on ?x ?s))))
      (and (sleeps-two ?s) (not (at-least 2 (?x) (on ?x ?s))))
      (not (exists (?x) (on ?x ?s)))))

(:action sit
  :words "sit on ?s"
  :parameters (?s)
  :precondition (and (can ?s sittable) (near ?s) (not (holds agent ?s)) (not (seated))
                     (room-to-sit ?s))
  :usually (or (and (asked-at agent ?s) (not (lying-suits)))
               (and (is ?s seating) (not (lying-suits))))
  :effect (and (on agent ?s) (state agent sitting)
               (forall (?y) (and (not (facing agent ?y)) (when (facing ?s ?y) (facing agent ?y))))))

(:action lie
  :words "lie on ?s"
  :parameters (?s)
  :precondition (and (can ?s lieable) (near ?s) (not (holds agent ?s)) (not (seated))
                     (room-to-lie ?s))
  :usually (or (and (asked-at agent ?s) (lying-suits)) (and (is ?s bed) (lying-suits)))
  :effect (and (on agent ?s) (state agent lying)))

(:derived (lying-suits)
  (or (asked agent lying) (asked agent sleep) (asked agent wakeup) (asked-not agent sitting)))

(:action standup
  :words "stand up"
  :precondition (seated)
  :effect (and (not (state agent sitting)) (not (state agent lying))
               (forall (?s) (not (on agent ?s)))))

; --- Turning. The agent goes to the thing's room first, unless the goal says where it must be.

(:derived (in-view ?x)
  (or (here ?x) (and (is ?x room) (room agent ?x)) (holds agent ?x) (not (located ?x))
      (asked agent inside) (asked agent on) (asked agent close)))

(:action turnto
  :words "turn to ?x"
  :duration 1
  :parameters (?x)
  :precondition (in-view ?x)
  :effect (and (forall (?y) (not (facing agent ?y))) (facing agent ?x)))
