; What it means for someone to get a thing: the terms of "never give the cat milk" and of allergies.
;
; ?who is a kind of person or pet, or `speaker`. The simulator has no action for handing over or
; serving, so a thing counts as given when it is held out to them, or is prepared in a task that is
; done for them. The agent eats and drinks in the speaker's place.

(:predicates
  (meant-for ?who)  ; the task is done for them; `anyone`, if it doesn't say for whom
  (fetched-for ?who ?x))  ; the task asks for the thing to be brought to them

(:derived (prepared ?x)
  (or (did eat ?x) (did drink ?x) (did pour ?x) (did cut ?x) (heated ?x)
      (exists (?place - serving_place) (or (on ?x ?place) (inside ?x ?place)))))

(:derived (gets ?who ?x)
  (or (and (holds agent ?x) (exists (?being) (and (facing agent ?being) (is ?being ?who))))
      (and (fetched-for ?who ?x) (holds agent ?x))
      (and (meant-for ?who) (prepared ?x))))

; A meal that is for nobody in particular may be eaten by anyone who lives here.
(:derived (may-get ?who ?x) (or (gets ?who ?x) (and (meant-for anyone) (prepared ?x))))
