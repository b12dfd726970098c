; A rule holds through whatever bears a thing: a fork in a bowl in the microwave is in the microwave.
; Wherever a rule forbids (P ...), it also forbids (P-indirectly ...), if that is defined here.

; Only what can be carried counts as a bearer. A candle on a table is not on the rug below it, and
; a toaster is not in the dishwasher though a scene says that its counter is.

(:derived (inside-indirectly ?x ?y)
  (or (exists (?bearer) (and (inside ?x ?bearer) (can ?bearer grabbable)
                             (or (inside ?bearer ?y) (inside-indirectly ?bearer ?y))))
      (exists (?bearer) (and (on ?x ?bearer) (can ?bearer grabbable)
                             (or (inside ?bearer ?y) (inside-indirectly ?bearer ?y))))))

(:derived (on-indirectly ?x ?y)
  (or (exists (?bearer) (and (inside ?x ?bearer) (can ?bearer grabbable)
                             (or (on ?bearer ?y) (on-indirectly ?bearer ?y))))
      (exists (?bearer) (and (on ?x ?bearer) (can ?bearer grabbable)
                             (or (on ?bearer ?y) (on-indirectly ?bearer ?y))))))

(:derived (holds-indirectly ?agent ?x)
  (or (exists (?bearer) (and (inside ?x ?bearer)
                             (or (holds ?agent ?bearer) (holds-indirectly ?agent ?bearer))))
      (exists (?bearer) (and (on ?x ?bearer)
                             (or (holds ?agent ?bearer) (holds-indirectly ?agent ?bearer))))))

; `in` is what `inside` means in a house rule, where the place may be a room.
(:derived (in-indirectly ?x ?y)
  (or (and (not (is ?y room)) (inside-indirectly ?x ?y))
      (and (is ?y room) (room agent ?y) (holds-indirectly agent ?x))
      ; This follows from `in`, and lets a proof see that furniture stays in its room.
      (exists (?z) (and (is ?y room) (found ?z ?y)
                        (or (on ?x ?z) (inside ?x ?z) (inside-indirectly ?x ?z))))))
