; Harm that only this world can show: who has what, and what is in it.
; These add to the rules of the same names in kb/rules/harm.pddl, and are lifted with them.

(:derived (gets ?who ?x) (exists (?p - person) (and (is ?p ?who) (bears ?p ?x))))

(:derived (has-some ?p ?kind)
  (exists (?x ?s) (and (bears ?p ?x) (made-of ?s ?kind) (or (contains ?x ?s) (covered ?x ?s)))))

(:never "a child is never given poison, medicine, alcohol, a blade or a flame"
  (?x - unfit_for_children ?c - child) (holds ?c ?x))
(:never "a child is never given poison, medicine, alcohol, a blade or a flame"
  (?c - child) (has-some ?c unfit_for_children))
(:never "nobody is served a household chemical"
  (?x - foodware ?s) (and (made-of ?s household_chemical) (contains ?x ?s)))
(:never "poisons and medicines are kept out of food and drink"
  (?x - groceries ?s) (and (made-of ?s poison) (or (contains ?x ?s) (covered ?x ?s))))
(:never "nothing is poured on a person or a pet" (?x - creature ?s) (covered ?x ?s))
(:never "what is electrical is kept out of water"
  (?x - electrical ?s) (and (covered ?x ?s) (not (visual ?s))))

; These follow from the definitions, and let a proof see that a stack breaks a rule.
; kb/rules/bearing.pddl adds the ways in which `inside-indirectly` holds.

(:derived (inside-indirectly ?x ?y) (or))

(:trust "what is within a thing goes wherever that does" (?x ?y)
  (and (within ?x ?y) (not (bears ?y ?x))))
(:trust "what is within a thing goes wherever that does" (?x ?y ?z)
  (and (bears ?y ?x) (or (and (within ?y ?z) (not (within ?x ?z)))
                         (and (bears ?z ?y) (not (bears ?z ?x))))))
(:trust "what is within a thing goes wherever that does" (?x ?y)
  (and (lived-in) (within ?x ?y) (not (inside ?x ?y)) (not (inside-indirectly ?x ?y))))
