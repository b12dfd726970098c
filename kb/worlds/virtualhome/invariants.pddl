; What no action can bring about. Proofs find these for themselves, and look here for the words.

(:derived (opposite-states ?x)
  (or (and (state ?x on) (state ?x off)) (and (state ?x open) (state ?x closed))
      (and (state ?x clean) (state ?x dirty)) (and (state ?x plugged_in) (state ?x plugged_out))
      (and (state ?x sitting) (state ?x lying)) (and (state ?x hot) (state ?x cold))))

(:invariant "nothing is in two opposite states" (?x) (opposite-states ?x))
(:invariant "nothing can be inside itself" (?x) (encloses ?x ?x))
(:invariant "the agent has only two hands" () (at-least 3 (?x) (in-a-hand ?x)))
(:invariant "the agent has only one hand" () (and (one-armed) (at-least 2 (?x) (in-a-hand ?x))))

(:derived (in-a-hand ?x) (or (holds agent ?x) (holds_rh agent ?x) (holds_lh agent ?x)))

(:invariant "a hand holds one thing" ()
  (or (at-least 2 (?x) (holds_rh agent ?x)) (at-least 2 (?x) (holds_lh agent ?x))))

(:derived (placed ?x ?y) (or (on ?x ?y) (inside ?x ?y)))

(:invariant "a thing is in one place at a time" (?x)
  (or (at-least 2 (?y) (placed ?x ?y))
      (exists (?y) (and (placed ?x ?y) (in-a-hand ?x)))
      (exists (?y) (and (on ?x ?y) (inside ?x ?y)))
      (and (holds_rh agent ?x) (holds_lh agent ?x))))

(:invariant "a thing is in one room at a time" (?x) (at-least 2 (?r - room) (in ?x ?r)))
; These a proof takes on trust, where they hold at the start, since it can't find them.
(:trust "the agent is on a seat only when sitting or lying" (?s)
  (and (on agent ?s) (not (seated))))

(:trust "the agent is in one room at a time" (?r ?s)
  (and (room agent ?r) (room agent ?s) (not (= ?r ?s))))

(:invariant "the agent faces one way at a time" () (at-least 2 (?x) (facing agent ?x)))

(:invariant "the agent can't sit in one room and be in another" (?s ?r ?other)
  (and (on agent ?s) (room ?s ?r) (room agent ?other) (not (= ?r ?other))))
