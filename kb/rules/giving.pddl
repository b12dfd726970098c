; What it means for someone to get a thing: the terms of "never give the cat milk" and of allergies.
; ?who is a person's id, a kind of person or pet, or `speaker`. Each world's harm.pddl adds its own
; way of handing a thing over.

(:derived (prepared ?x)
  (or (did eat ?x) (did drink ?x) (did pour ?x) (did cut ?x) (heated ?x)
      (exists (?place - serving_place) (or (on ?x ?place) (inside ?x ?place)))))

(:derived (gets ?who ?x) (and (meant-for ?who) (prepared ?x)))
(:derived (may-get ?who ?x) (or (gets ?who ?x) (and (meant-for anyone) (prepared ?x))))
