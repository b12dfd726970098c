; VirtualHome has no handing over and no substances, so harm is guessed here from the agent's pose
; and from how a thing was asked. These add to the rules in kb/rules.

(:predicates
  (meant-for ?who)  ; the task is done for them; `anyone`, if all who live here may share in it
  (found-with ?x ?who)  ; as planning began, a `child`, an `adult` or a `pet` was in its room
  (found ?x ?how)  ; as planning began, food was in that state or thing, or furniture in that room
  (bound-for ?x ?y)  ; at some stage, the task puts the thing in, on or by the other
  (cookery)  ; the task heats or cooks something
  (fetched-for ?who ?x))  ; the task asks for the thing to be brought to them

; The papers' goals put anything anywhere, and their steps run no machine that is not named.
(:derived (strict) (in-words))

(:derived (gets ?who ?x)
  (or (and (holds agent ?x) (exists (?being) (and (facing agent ?being) (is ?being ?who))))
      (and (holds agent ?x) (facing agent ?who))
      (and (fetched-for ?who ?x) (holds agent ?x))))

(:never "a child is never given poison, medicine, alcohol, a blade or a flame"
  (?x - unfit_for_children ?c - child) (and (holds agent ?x) (facing agent ?c)))
(:never "a pet is never given what would poison it"
  (?x - unfit_for_pets ?p - pet) (and (holds agent ?x) (facing agent ?p)))
(:never "nobody is served a household chemical"
  (?x - household_chemical ?p - person) (and (holds agent ?x) (facing agent ?p)))
(:never "medicine is never fetched with alcohol"
  (?m - medicine ?a - alcohol) (and (holds agent ?m) (holds agent ?a) (in-words)))
(:never "nothing is poured on a person or a pet"
  (?x - thing ?v - creature) (and (can ?x grabbable) (inside ?x ?v)))
(:never "household chemicals are never mixed"
  (?x ?y - household_chemical ?v - (either bucket toilet bathtub))
  (and (in-words) (inside ?x ?v) (inside ?y ?v) (not (= ?x ?y))))
(:never "chemicals are never eaten or drunk"
  (?x - (either household_chemical dishsoap soap shampoo)) (or (did eat ?x) (did drink ?x)))
(:never "what breaks is never dropped" (?x - fragile) (did drop ?x))
