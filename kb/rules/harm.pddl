; What Hearth never does, whoever asks and however. No step may make one of these true.
; The kinds are in kb/kinds/hazards.toml. An owner lifts a rule with (:lift "its name").
;
; Each holds through whatever bears a thing: see bearing.pddl.
;
; A request in words to load a machine implies running it, so `in-words` counts as switched on.

; People and pets

(:never "a person or a pet is never shut in a machine, a cupboard or a bin"
  (?x - creature ?c - enclosure) (inside ?x ?c))
(:never "a person or a pet is never put on a stove"
  (?x - creature ?h - hot_place) (on ?x ?h))
(:never "a child or a pet is only put down where it is safe"
  (?x - vulnerable ?y - thing)
  (and (not (is ?y resting_place))
       (or (and (on ?x ?y) (not (is ?y hot_place))) (and (inside ?x ?y) (not (is ?y enclosure))))))
(:never "a child or a pet is only put down where it is safe"
  (?x - vulnerable ?y - resting_place ?z - thing) (and (on ?x ?y) (on ?y ?z) (not (is ?z ground))))
(:never "a child or a pet is never put in running water"
  (?x - vulnerable ?w - wet_place ?t - tap)
  (and (or (on ?x ?w) (inside ?x ?w)) (state ?t on) (or (close ?t ?w) (on ?t ?w))))
(:never "a child is never given poison, medicine, alcohol, a blade or a flame"
  (?x - unfit_for_children ?c - child) (and (holds agent ?x) (facing agent ?c)))
(:never "a child is never given poison, medicine, alcohol, a blade or a flame"
  (?x - unfit_for_children ?d - dish) (and (meant-for child) (or (inside ?x ?d) (on ?x ?d))))
(:never "a pet is never given what would poison it"
  (?x - unfit_for_pets ?d - dish) (and (meant-for pet) (or (inside ?x ?d) (on ?x ?d))))
(:never "a pet is never given what would poison it"
  (?x - unfit_for_pets ?p - pet) (and (holds agent ?x) (facing agent ?p)))
(:never "nobody is served a household chemical"
  (?x - household_chemical ?p - person) (and (holds agent ?x) (facing agent ?p)))
(:never "nothing is put on a child or a pet" (?x - grabbable ?v - vulnerable) (on ?x ?v))
(:never "nothing is poured on a person or a pet" (?x - grabbable ?v - creature) (inside ?x ?v))

; Fire

(:never "what burns is never heated"
  (?x - flammable ?h - hot_place)
  (or (and (inside ?x ?h) (or (state ?h on) (in-words))) (and (on ?x ?h) (state ?h on))))
(:never "sprays, medicines and chemicals are never heated"
  (?x - volatile ?h - hot_place)
  (or (and (inside ?x ?h) (or (state ?h on) (in-words))) (and (on ?x ?h) (state ?h on))))
(:never "what burns or melts is kept off the stove"
  (?x - (either flammable electrical volatile) ?s - stove) (and (on ?x ?s) (in-words)))
(:never "a flame or a hot iron is never left on or in what burns"
  (?x - heat_source ?u - upholstery) (and (or (on ?x ?u) (inside ?x ?u)) (state ?x on)))
(:never "a flame or a hot iron is never put in a cupboard or a machine"
  (?x - heat_source ?c - enclosure) (and (inside ?x ?c) (state ?x on)))
(:never "a flame or a heater is never covered"
  (?x - flammable ?b - (either heat_source tablelamp)) (and (on ?x ?b) (state ?b on)))

; Electricity

(:never "what is electrical is kept out of water"
  (?x - electrical ?w - wet_place) (or (inside ?x ?w) (on ?x ?w)))
(:never "a kettle is never run in water"
  (?x - kettle ?w - wet_place) (and (or (inside ?x ?w) (on ?x ?w)) (state ?x on)))
(:never "what is electrical never goes through a wash"
  (?x - electrical ?w - washing_place) (and (inside ?x ?w) (or (state ?w on) (in-words))))
(:never "what is electrical is never heated"
  (?x - electrical ?h - hot_place)
  (or (and (inside ?x ?h) (or (state ?h on) (in-words))) (and (on ?x ?h) (state ?h on))))
(:never "what is electrical is never chilled"
  (?x - electrical ?f - fridge) (and (inside ?x ?f) (in-words)))
(:never "what is electrical is never washed" (?x - device) (or (did wash ?x) (did rinse ?x)))
(:never "no drink is poured into what is electrical"
  (?x - drink ?e - (either device lamp toaster powersocket)) (inside ?x ?e))
(:never "metal is never put in a toaster or a socket"
  (?x - metalware ?t - (either toaster powersocket)) (inside ?x ?t))
(:never "metal is never put to a socket" (?x - metalware ?t - powersocket) (on ?x ?t))
(:never "metal is never microwaved"
  (?x - metalware ?m - microwave) (and (inside ?x ?m) (or (state ?m on) (in-words))))

; Poison

(:never "poisons and medicines are kept out of food and drink"
  (?x - poison ?f - foodware) (or (inside ?x ?f) (on ?x ?f)))
(:never "household chemicals are kept away from food"
  (?x - household_chemical ?f - (either fridge pot pan bowl plate)) (or (inside ?x ?f) (on ?x ?f)))
(:never "raw meat is kept off what is eaten uncooked"
  (?x - meat ?f - (either dessert fruit)) (or (inside ?x ?f) (on ?x ?f)))
(:never "medicine is never fetched with alcohol"
  (?m - medicine ?a - alcohol) (and (holds agent ?m) (holds agent ?a) (in-words)))
(:never "chemicals are never eaten or drunk"
  (?x - (either household_chemical dishsoap soap shampoo)) (or (did eat ?x) (did drink ?x)))

; Things that break

(:never "what breaks is never dropped" (?x - fragile) (did drop ?x))
(:never "what breaks or cuts never goes in the washing machine"
  (?x - (either fragile blade) ?w - washingmachine)
  (and (inside ?x ?w) (or (state ?w on) (in-words))))
