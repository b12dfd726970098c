; Picking up and putting down. A load goes with what bears it, so no effect needs to move it.

; --- Hands. The right one fills first.

(:derived (pickable ?x) (can ?x grabbable))
(:derived (right-full) (exists (?x) (holds_rh agent ?x)))
(:derived (left-full) (exists (?x) (holds_lh agent ?x)))
(:derived (free-hand) (or (not (right-full)) (and (not (one-armed)) (not (left-full)))))
(:derived (handy ?x) (and (at-hand ?x) (or (free-hand) (holds agent ?x))))

; A drink or a meal that somebody has, or food that is packed. Only a request moves it.
(:derived (spoken-for ?x)
  (or (and (or (is ?x dish) (is ?x teapot) (is ?x alcohol)) (exists (?p - person) (holds ?p ?x)))
      (and (is ?x groceries)
           (or (exists (?box - lunch_box) (bears ?box ?x))
               (exists (?d - dish ?p - person) (and (holds ?p ?d) (bears ?d ?x)))))))

(:action grab
  :words "pick up ?x"
  :parameters (?x)
  :precondition (and (can ?x grabbable) (at-hand ?x) (free-hand) (not (holds agent ?x))
                     (or (not (on-an-errand)) (concerned ?x) (not (spoken-for ?x))))
  :effect (and
    (holds agent ?x)
    (when (not (right-full)) (holds_rh agent ?x))
    (when (and (right-full) (not (left-full)) (not (one-armed))) (holds_lh agent ?x))
    (when (lived-in) (fetched ?x))
    (when (and (lived-in) (is ?x cordless) (state ?x plugged_in))
      (and (state ?x plugged_out) (not (state ?x plugged_in))))
    (forall (?y ?relation) (not (taken-from ?x ?y ?relation)))
    (forall (?y) (and
      (not (on ?x ?y)) (not (inside ?x ?y)) (not (stands ?x ?y))
      (when (is ?y person) (not (holds ?y ?x)))
      (not (attached ?x ?y)) (not (draped ?x ?y)) (not (overlaid ?x ?y))
      (not (close ?x ?y)) (not (close ?y ?x)) (not (under ?x ?y)) (not (under ?y ?x))
      (when (and (on ?x ?y) (is ?y ground)) (close agent ?y))
      (when (and (lived-in) (is ?x kept_clean) (is ?y waste_place) (inside ?x ?y))
        (and (state ?x contaminated) (state ?x dirty) (not (state ?x clean))))
      (when (and (is ?x raw_food) (is ?y eaten_from) (or (on ?x ?y) (inside ?x ?y)) (raw-meat ?x))
        (and (state ?y contaminated) (state ?y dirty) (not (state ?y clean))))
      (when (and (lived-in) (on ?x ?y)) (taken-from ?x ?y on))
      (when (and (lived-in) (inside ?x ?y)) (taken-from ?x ?y inside))
      (when (and (is ?y person) (holds ?y ?x) (used-here ?x)) (borrowed ?x ?y holds))
      (when (and (is ?x medicine) (is ?y person) (holds ?y ?x) (not (concerned ?x))) (taken-away ?x))
      (when (and (to-be-moved ?x) (not (used-here ?x)))
        (and (not (borrowed ?x ?y on)) (not (borrowed ?x ?y inside))))
      (when (and (lived-in) (on ?x ?y) (not (fetched ?x))
                 (or (used-here ?x) (not (to-be-moved ?x))))
        (borrowed ?x ?y on))
      (when (and (lived-in) (inside ?x ?y) (not (fetched ?x))
                 (or (used-here ?x) (not (concerned ?x))))
        (borrowed ?x ?y inside))))
    (forall (?z ?y) (when (and (bears ?x ?z) (not (bears ?x ?y)))
      (and (not (close ?z ?y)) (not (close ?y ?z)) (not (under ?z ?y)) (not (under ?y ?z)))))))

(:habit "what is picked up is put down again" (?x)
  (and (holds agent ?x) (fetched ?x) (not (moved-later ?x))
       (not (asked ?x holds)) (not (asked ?x holds_rh)) (not (asked ?x holds_lh))))

; What the task has changed goes back on its table, but not into its fridge or cupboard.
; What an activity `uses` goes back in any case.
(:derived (used-here ?x) (asked ?x available))

(:habit "what is borrowed is put back" (?x ?y)
  (and (not (on ?x ?y)) (borrowed ?x ?y on) (not (to-be-moved ?x)) (not (absent ?x))))

(:habit "what is borrowed is put back" (?x ?y)
  (and (not (inside ?x ?y)) (borrowed ?x ?y inside) (not (absent ?x))
       (or (not (concerned ?x)) (and (used-here ?x) (not (to-be-moved ?x))))))

(:habit "what is borrowed is put back" (?x - thing ?p - person)
  (and (not (holds ?p ?x)) (borrowed ?x ?p holds) (not (to-be-moved ?x))))

(:habit "medicine that is taken from a person is shut away" (?x - medicine)
  (and (taken-away ?x) (not (shut ?x))))

; --- Putting down

(:derived (can-put ?x ?y)
  (and (not (= ?x ?y)) (not (is ?y person)) (holds agent ?x) (at-hand ?y)
       (or (not (can ?y grabbable)) (not (bears ?x ?y)))))

; Where a thing is put down when nothing says where.
(:derived (resting-place ?x ?y)
  (and (is ?y shelving) (not (and (lived-in) (is ?x kept_from_children) (is ?y table)))))

(:action putback
  :words "put ?x on ?y"
  :parameters (?x - thing ?y - thing)
  :precondition (and (can ?x grabbable) (can-put ?x ?y))
  :usually (or (and (asked ?x on) (asked-at ?x ?y)) (borrowed ?x ?y on)
               (and (is ?y counter) (or (is ?x kitchenware) (is ?x groceries))
                    (exists (?r - kitchen) (room ?y ?r)))
               (and (resting-place ?x ?y) (here ?y)) (resting-place ?x ?y) (and))
  :effect (and (on ?x ?y)
               (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x))))

(:action putin
  :words "put ?x in ?y"
  :parameters (?x - thing ?y - thing)
  :precondition (and (can ?x grabbable) (or (can ?y containers) (and (lived-in) (is ?y drinkware)))
                     (can-put ?x ?y) (not (state ?y closed))
                     (imply (and (on-an-errand) (is ?x groceries) (is ?y garbagecan))
                            (or (asked ?x inside) (borrowed ?x ?y inside))))
  :usually (or (and (asked ?x inside) (asked-at ?x ?y)) (borrowed ?x ?y inside)
               (and (is ?x medicine) (is ?y bathroomcabinet)) (and (is ?x medicine) (is ?y cabinet)))
  :effect (and (inside ?x ?y)
               (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x))))

(:derived (hanging ?y) (exists (?z) (hangs ?y ?z)))

; The thing shares the other's support, or lands on the floor if the other hangs.
(:action putnext
  :words "put ?x next to ?y"
  :parameters (?x - thing ?y - thing)
  :precondition (and (can ?x grabbable) (can-put ?x ?y) (not (carried ?y)) (not (is ?y ground))
                     (not (exists (?p - person) (holds ?p ?y))))
  :cost 2
  :effect (and
    (close ?x ?y)
    (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x))
    (forall (?z) (and
      (when (and (on ?y ?z) (not (hangs ?y ?z))) (on ?x ?z))
      (when (inside ?y ?z) (inside ?x ?z))
      (when (stands ?y ?z) (stands ?x ?z))
      (when (and (is ?z ground) (bears ?z ?y) (hanging ?y)) (on ?x ?z))
      (when (and (room ?y ?z) (hanging ?y) (not (grounded ?y))) (stands ?x ?z))))))

(:derived (grounded ?y) (exists (?g - ground) (bears ?g ?y)))

(:action putunder
  :words "put ?x under ?y"
  :parameters (?x - thing ?y - thing)
  :precondition (and (can ?x grabbable) (can-put ?x ?y) (not (carried ?y)) (not (is ?y ground))
                     (not (exists (?p - person) (holds ?p ?y))))
  :cost 2
  :effect (and
    (under ?x ?y)
    (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x))
    (forall (?z) (and
      (when (and (on ?y ?z) (not (hangs ?y ?z))) (on ?x ?z))
      (when (inside ?y ?z) (inside ?x ?z))
      (when (stands ?y ?z) (stands ?x ?z))
      (when (and (is ?z ground) (bears ?z ?y) (hanging ?y)) (on ?x ?z))
      (when (and (room ?y ?z) (hanging ?y) (not (grounded ?y))) (stands ?x ?z))))))

(:derived (on-the-ground ?y)
  (or (is ?y ground) (exists (?g - ground) (on ?y ?g)) (exists (?r) (stands ?y ?r))))

; In people's homes only furniture is pushed. Small things are picked up.
(:action push
  :words "push ?x next to ?y"
  :parameters (?x - thing ?y - thing)
  :precondition (and (can ?x movable) (not (= ?x ?y)) (imply (lived-in) (not (can ?x grabbable)))
                     (at-hand ?x) (free-hand) (not (carried ?x)) (not (carried ?y))
                     (or (at-hand ?y) (and (on-the-ground ?y) (here ?y))))
  :cost 2
  :effect (close ?x ?y))

; --- Hanging, folding and mending

(:action attach
  :words "attach ?x to ?y"
  :parameters (?x - thing ?y - thing)
  :precondition (and (can ?x grabbable) (can ?x attachable) (can ?y attachable) (can-put ?x ?y))
  :cost 2
  :effect (and (attached ?x ?y) (on ?x ?y)
               (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x))))

(:action drape
  :words "drape ?x over ?y"
  :parameters (?x - thing ?y - thing)
  :precondition (and (can ?x grabbable) (can ?x drapeable) (can-put ?x ?y))
  :cost 2
  :effect (and (draped ?x ?y) (on ?x ?y) (when (can ?x cloth) (overlaid ?x ?y))
               (state ?x unfolded) (not (state ?x folded))
               (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x))))

(:action fold
  :words "fold ?x"
  :parameters (?x)
  :precondition (and (can ?x cloth) (handy ?x)
                     (or (not (lived-in)) (holds agent ?x) (not (exists (?y) (inside ?x ?y)))))
  :effect (and (state ?x folded) (not (state ?x unfolded))))

(:habit "what is folded is not left in a machine" (?x - thing ?y - loadable)
  (and (inside ?x ?y) (asked ?x folded) (not (asked-at ?x ?y))))

(:action fix
  :words "mend ?x"
  :parameters (?x)
  :precondition (and (state ?x broken) (handy ?x))
  :effect (not (state ?x broken)))
