; Picking up and putting down.

; --- Hands. The right one fills first.

(:derived (pickable ?x) (or (can ?x grabbable) (type ?x water) (type ?x child)))
(:derived (right-full) (exists (?x) (and (pickable ?x) (holds_rh agent ?x))))
(:derived (left-full) (exists (?x) (holds_lh agent ?x)))
(:derived (free-hand) (or (not (right-full)) (and (not (one-armed)) (not (left-full)))))

(:action grab
  :words "pick up ?x"
  :parameters (?x)
  :precondition (and (pickable ?x) (near ?x) (not (shut ?x)) (free-hand) (not (holds agent ?x))
                     (not (spent ?x)) (not (on agent ?x))
                     (imply (asked-seat ?x) (not (exists (?y) (on ?y ?x)))))
  :effect (and
    (holds agent ?x)
    (when (not (right-full)) (holds_rh agent ?x))
    (when (and (right-full) (not (left-full)) (not (one-armed))) (holds_lh agent ?x))
    (when (only-to-be-moved ?x) (in-transit ?x))
    (forall (?y ?relation) (not (taken-from ?x ?y ?relation)))
    ; Whatever was on or in it stays behind.
    (forall (?y) (and
      (not (room ?x ?y)) (not (on ?x ?y)) (not (on ?y ?x)) (not (inside ?x ?y)) (not (inside ?y ?x))
      (not (close ?x ?y)) (when (not (= ?y agent)) (not (close ?y ?x)))
      (when (on ?x ?y) (taken-from ?x ?y on))
      (when (inside ?x ?y) (taken-from ?x ?y inside))))))

(:derived (only-to-be-moved ?x)
  (or (asked-not ?x on) (asked-not ?x inside) (asked-into-room ?x)
      (exists (?s) (and (on ?x ?s) (asked-seat ?s) (not (exists (?word) (asked ?x ?word)))))))

(:derived (asked-seat ?s)
  (and (or (can ?s sittable) (can ?s lieable))
       (or (asked agent on) (asked agent sitting) (asked agent lying) (asked agent sleep))))

(:habit "what is picked up only to be moved is put down again" (?x)
  (and (in-transit ?x) (holds agent ?x)
       (not (asked ?x holds)) (not (asked ?x holds_rh)) (not (asked ?x holds_lh))))

; --- Letting go. Nothing is dropped on the floor while there is another way.

(:action release
  :words "let go of ?x"
  :parameters (?x)
  :precondition (and (pickable ?x) (holds agent ?x))
  :cost 4
  :effect (and (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x))
               (not (in-transit ?x)) (close agent ?x)
               (forall (?r) (when (room agent ?r) (room ?x ?r)))))

(:action drop :like release :words "drop ?x" :cost 4)

; A thing that is put down ends in its destination's room. Using the agent's room, as `release` does,
; would mean the same, but would ground a fact for every thing in every room.
(:derived (goes-about ?y) (or (pickable ?y) (can ?y body_part)))

(:action putback
  :words "put ?x on ?y"
  :parameters (?x ?y)
  :precondition (and (pickable ?x) (holds agent ?x) (is ?y thing) (not (= ?x ?y)) (at-hand ?y))
  :usually (or (and (asked ?x on) (asked-at ?x ?y))
               (and (belongs ?x ?y) (not (can ?y containers)))
               (and (is ?y shelving) (here ?y))
               (is ?y shelving)
               (and (can ?y surfaces) (not (pickable ?y))))
  :effect (and
    (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x)) (not (in-transit ?x))
    (close agent ?x) (on ?x ?y) (close ?x ?y) (close ?y ?x)
    (forall (?r) (and (when (and (goes-about ?y) (room agent ?r)) (room ?x ?r))
                      (when (and (not (goes-about ?y)) (room ?y ?r)) (room ?x ?r))))))

(:action putin
  :words "put ?x in ?y"
  :parameters (?x ?y)
  :precondition (and (pickable ?x) (holds agent ?x) (is ?y thing) (not (= ?x ?y)) (at-hand ?y)
                     (not (encloses ?x ?y)) (imply (can ?y can_open) (state ?y open)))
  ; Avoid loading a running machine, and pour water rather than put it in.
  :usually (or (and (belongs ?x ?y) (can ?y containers))
               (and (asked ?x inside) (asked-at ?x ?y) (not (asked ?x pour))
                    (not (and (type ?x water) (pours-into ?x ?y)))
                    (not (and (is ?y loadable) (state ?y on)))))
  :effect (and
    (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x)) (not (in-transit ?x))
    (close agent ?x) (inside ?x ?y) (close ?x ?y) (close ?y ?x)
    (forall (?r) (and (when (and (goes-about ?y) (room agent ?r)) (room ?x ?r))
                      (when (and (not (goes-about ?y)) (room ?y ?r)) (room ?x ?r))))
    (when (chills ?y) (not (state ?x hot)))
    (when (heats ?y) (not (state ?x cold)))))

(:derived (encloses ?x ?y)
  (or (inside ?y ?x) (exists (?z) (and (inside ?y ?z) (encloses ?x ?z)))))

(:action putobjback
  :words "put ?x back"
  :like release
  :precondition (exists (?y ?relation)
    (and (taken-from ?x ?y ?relation) (near ?y)
         (or (= ?relation on) (and (not (state ?y closed)) (not (encloses ?x ?y))))))
  :cost 2
  :effect (forall (?y) (and (when (taken-from ?x ?y on) (on ?x ?y))
                            (when (and (taken-from ?x ?y inside) (not (encloses ?x ?y))
                                       (not (exists (?z) (taken-from ?x ?z on))))
                              (inside ?x ?y)))))

; --- Pouring and wearing. The simulator won't grab again what was put on, or water once poured.

(:derived (pourable ?x) (or (can ?x pourable) (can ?x drinkable)))
(:derived (recipient ?y) (or (can ?y recipient) (type ?y hands_both) (type ?y sponge) (type ?y face)))
(:derived (pours-into ?x ?y) (and (pourable ?x) (recipient ?y)))

(:action pour
  :words "pour ?x into ?y"
  :duration 8
  :parameters (?x ?y)
  :precondition (and (pourable ?x) (recipient ?y) (not (= ?x ?y)) (holds agent ?x) (at-hand ?y))
  :usually (or (and (asked-at ?x ?y) (or (asked ?x pour) (type ?x water))) (asked ?x pour))
  :effect (and
    (inside ?x ?y)
    (when (type ?x water) (and
      (spent ?x) (not (in-transit ?x)) (close agent ?x)
      (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x))
      (forall (?r) (when (room agent ?r) (room ?x ?r)))))))

(:action puton
  :words "put on ?x"
  :like release
  :precondition (can ?x clothes)
  :cost 2
  :effect (and (on ?x agent) (spent ?x)))

(:action putoff
  :words "take off ?x"
  :parameters (?x)
  :precondition (and (can ?x clothes) (on ?x agent))
  :effect (not (on ?x agent)))
