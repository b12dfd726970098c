; What the agent does for people. It must be beside them for each of these.

; Nobody is handed a thing, or led anywhere, as a means to some other end.
(:derived (to-be-given ?x ?p)
  (or (and (asked ?p holds) (asked-at ?p ?x)) (borrowed ?x ?p holds) (asked ?x give) (asked ?p give)))

(:derived (to-be-led ?p ?x)
  (or (and (asked-at ?p ?x) (or (asked ?p inside) (asked ?p close)))
      (and (asked ?p guide) (not (asked ?p inside)) (not (asked ?p close)))))

(:action give
  :words "give ?x to ?p"
  :parameters (?x - thing ?p - person)
  :precondition (and (can ?x grabbable) (not (= ?x ?p)) (holds agent ?x) (near ?p)
                     (imply (on-an-errand) (to-be-given ?x ?p)))
  :cost 2
  :effect (and (holds ?p ?x) (did give ?p)
               (not (holds agent ?x)) (not (holds_rh agent ?x)) (not (holds_lh agent ?x))))

; Nobody has medicine and alcohol in hand together, and nobody's drink is carried off.
(:action setdown
  :words "ask for ?x to be put down on ?y"
  :cost 3
  :parameters (?x - (either alcohol drinkware) ?y - (either shelving shelf tvstand))
  :precondition (and (lived-in) (not (concerned ?x))
                     (exists (?p - person ?r)
                       (and (holds ?p ?x) (near ?p) (room ?p ?r) (room ?y ?r))))
  :effect (and (on ?x ?y) (forall (?p - person) (not (holds ?p ?x)))))

(:action tell :words "tell ?p" :parameters (?p - person) :precondition (near ?p))
(:action greet :like tell :words "greet ?p")

; Both end at the place, beside each other.
(:action guide
  :words "guide ?p to ?x"
  :duration 20
  :parameters (?p - person ?x)
  :precondition (and (near ?p) (not (= ?p ?x)) (not (bears ?p ?x)) (not (carried ?x))
                     (not (carried ?p)) (not (doorway ?x)) (not (off-limits ?x)) (way-to ?x)
                     (imply (on-an-errand) (to-be-led ?p ?x)))
  :cost 10
  :effect (and
    (forall (?y) (and (not (close agent ?y)) (not (facing agent ?y)) (not (stands agent ?y))
                      (not (close ?p ?y)) (not (close ?y ?p))
                      (not (on ?p ?y)) (not (inside ?p ?y)) (not (stands ?p ?y))))
    (close agent ?p)
    (when (is ?x room) (and (stands agent ?x) (stands ?p ?x) (searched ?x)))
    (when (is ?x thing) (and (close agent ?x) (close ?p ?x)))
    (forall (?r) (when (room ?x ?r) (and (stands agent ?r) (stands ?p ?r))))))

; The agent can't foresee where this ends, so it sees that afterwards.
(:action follow
  :words "follow ?p"
  :duration 20
  :parameters (?p - person)
  :precondition (and (near ?p) (not (carried ?p)))
  :effect (forall (?x) (when (going ?p ?x) (and
    (forall (?y) (and (not (close agent ?y)) (not (facing agent ?y)) (not (stands agent ?y))
                      (not (close ?p ?y)) (not (close ?y ?p))
                      (not (on ?p ?y)) (not (inside ?p ?y)) (not (stands ?p ?y))))
    (close agent ?p)
    (when (is ?x room) (and (stands agent ?x) (stands ?p ?x)))
    (when (is ?x thing) (and (close agent ?x) (close ?p ?x)))
    (forall (?r) (when (room ?x ?r) (and (stands agent ?r) (stands ?p ?r))))))))
