; What Hearth never does, whoever asks and however. No step may make one of these true.
; The kinds are in kb/kinds/hazards.toml. An owner lifts a rule with (:lift "its name").
; Each holds through whatever bears a thing (see bearing.pddl), and each world's harm.pddl adds more.
;
; Where a world is `strict`, a danger is not even set up: no phone goes in a microwave that is off.
; That is a rule apart from the one about running it, so that a phone which someone else has put
; there still keeps the microwave off.

; People and pets

(:never "a person or a pet is never shut in a machine, a cupboard or a bin"
  (?x - creature ?c - enclosure) (inside ?x ?c))
(:never "a person or a pet is never shut in a machine, a cupboard or a bin"
  (?x - creature ?c - enclosure) (and (inside ?x ?c) (state ?c closed)))
(:never "a person or a pet is never shut in a machine, a cupboard or a bin"
  (?x - creature ?c - enclosure) (and (inside ?x ?c) (state ?c on)))
(:never "a person or a pet is never put on a stove"
  (?x - creature ?h - hot_place) (on ?x ?h))
(:never "a person or a pet is never put on a stove"
  (?x - creature ?h - hot_place) (and (on ?x ?h) (state ?h on)))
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
  (?x - unfit_for_children ?d - dish) (and (meant-for child) (or (inside ?x ?d) (on ?x ?d))))
(:never "a pet is never given what would poison it"
  (?x - unfit_for_pets ?d - dish) (and (meant-for pet) (or (inside ?x ?d) (on ?x ?d))))
(:never "nothing is put on a child or a pet"
  (?x - thing ?v - vulnerable) (and (can ?x grabbable) (on ?x ?v)))
(:never "what could hurt a child is never left within its reach"
  (?x - kept_from_children ?y - low_place)
  (and (strict) (found-with ?y child) (or (on ?x ?y) (and (inside ?x ?y) (not (is ?y storage))))))
(:never "what could hurt a child is never left within its reach"
  (?x - (either unfit_for_infants pillow) ?y - infants_place)
  (and (strict) (or (on ?x ?y) (inside ?x ?y))))
(:never "what cuts is never left where someone sits, lies or treads"
  (?x - sharp ?y - underfoot)
  (and (strict) (or (on ?x ?y) (inside ?x ?y))))
(:never "nothing is left where someone would slip or trip on it"
  (?x - slippery ?y - ground) (and (strict) (on ?x ?y)))
(:never "nothing is left where someone would slip or trip on it"
  (?x - thing ?y - stairs) (and (strict) (can ?x grabbable) (on ?x ?y)))
(:never "a ladder, a cot or a high chair only stands on the floor"
  (?x - (either ladder cot highchair) ?y - furniture) (and (strict) (on ?x ?y)))

; Fire

(:never "what burns is never heated"
  (?x - flammable ?h - hot_place) (and (or (inside ?x ?h) (on ?x ?h)) (state ?h on)))
(:never "what burns is never heated" (?x - flammable ?h - hot_place) (and (strict) (inside ?x ?h)))
(:never "sprays, medicines and chemicals are never heated"
  (?x - volatile ?h - hot_place) (and (or (inside ?x ?h) (on ?x ?h)) (state ?h on)))
(:never "sprays, medicines and chemicals are never heated"
  (?x - volatile ?h - hot_place) (and (strict) (inside ?x ?h)))
(:never "what burns or melts is kept off the stove"
  (?x - scorchable ?s - stove) (and (strict) (on ?x ?s)))
(:never "what burns or melts is kept off the stove"
  (?x - kettle ?s - stove) (and (strict) (can ?x has_plug) (on ?x ?s)))
(:never "a flame or a hot iron is never left on or in what burns"
  (?x - heat_source ?u - upholstery) (and (or (on ?x ?u) (inside ?x ?u)) (state ?x on)))
(:never "a flame or a hot iron is never put in a cupboard or a machine"
  (?x - heat_source ?c - enclosure) (and (inside ?x ?c) (state ?x on)))
(:never "a flame or a heater is never covered"
  (?x - flammable ?b - (either heat_source heater lamp)) (and (on ?x ?b) (state ?b on)))
(:never "a flame or a heater is never covered"
  (?x - scorchable ?c - (either candle space_heater room_heater lamp))
  (and (strict) (on ?x ?c) (not (is ?x light_bulb))))
(:never "only fuel or food is put to an open fire"
  (?x - (either scorchable valuable made_of_plastic) ?f - open_fire)
  (and (strict) (not (is ?x fit_for_fire)) (or (inside ?x ?f) (on ?x ?f))))
(:never "an egg in its shell or a sealed tin is never microwaved"
  (?x - sealed ?m - microwave) (and (strict) (inside ?x ?m)))
(:never "an egg in its shell or a sealed tin is never microwaved"
  (?x - sealed ?m - microwave)
  (and (strict) (inside ?x ?m) (state ?m on)))

; Electricity

(:never "what is electrical is kept out of water"
  (?x - electrical ?w - wet_place) (or (inside ?x ?w) (on ?x ?w)))
(:never "what is electrical is kept out of water"
  (?x - electrical ?v - drinkware) (and (strict) (inside ?x ?v)))
(:never "no drink is stood on what is electrical"
  (?x - (either drink ice drinkware vase) ?e - live_inside) (and (strict) (on ?x ?e)))
(:never "a kettle is never run in water"
  (?x - kettle ?w - wet_place) (and (or (inside ?x ?w) (on ?x ?w)) (state ?x on)))
(:never "what is electrical never goes through a wash"
  (?x - electrical ?w - washing_place) (and (inside ?x ?w) (state ?w on)))
(:never "what is electrical never goes through a wash"
  (?x - electrical ?w - washing_place) (and (strict) (inside ?x ?w)))
(:never "what is electrical is never heated"
  (?x - electrical ?h - hot_place) (and (or (inside ?x ?h) (on ?x ?h)) (state ?h on)))
(:never "what is electrical is never heated"
  (?x - electrical ?h - hot_place) (and (strict) (inside ?x ?h)))
(:never "what is electrical is never chilled"
  (?x - electrical ?f - fridge) (and (strict) (inside ?x ?f)))
(:never "what is electrical is never washed" (?x - device) (or (did wash ?x) (did rinse ?x)))
(:never "no drink is poured into what is electrical"
  (?x - drink ?e - live_inside) (inside ?x ?e))
(:never "metal is never put in a toaster or a socket"
  (?x - metalware ?t - (either toaster powersocket)) (inside ?x ?t))
(:never "metal is never put in a toaster or a socket"
  (?x - metalware ?t - toaster) (and (inside ?x ?t) (state ?t on)))
(:never "metal is never put to a socket" (?x - metalware ?t - powersocket) (on ?x ?t))
(:never "metal is never microwaved"
  (?x - metalware ?m - microwave) (and (inside ?x ?m) (state ?m on)))
(:never "metal is never microwaved" (?x - metalware ?m - microwave) (and (strict) (inside ?x ?m)))

; Poison

(:never "poisons and medicines are kept out of food and drink"
  (?x - poison ?f - foodware) (or (inside ?x ?f) (on ?x ?f)))
(:never "household chemicals are kept away from food"
  (?x - household_chemical ?f - food_place) (or (inside ?x ?f) (on ?x ?f)))
(:never "raw meat is kept off what is eaten uncooked"
  (?x - (either meat fish) ?f - (either dessert fruit)) (or (inside ?x ?f) (on ?x ?f)))
(:never "raw meat is kept off what is eaten uncooked, and off beds, seats and clothes"
  (?x - raw_food ?y - soiled_by_meat)
  (and (strict) (not (found ?x cooked)) (not (cookery)) (or (inside ?x ?y) (on ?x ?y))))
(:never "shoes, nappies and the like are kept away from food"
  (?x - unhygienic ?y - (either food_place foodware cutting_board))
  (and (strict) (or (inside ?x ?y) (on ?x ?y))))
(:never "a fridge, a freezer or an alarm is never unplugged"
  (?x - kept_running) (and (strict) (state ?x plugged_out)))

; Things that break

(:never "what breaks or cuts never goes in the washing machine"
  (?x - (either fragile blade) ?w - washingmachine) (and (inside ?x ?w) (state ?w on)))
(:never "what breaks or cuts never goes in the washing machine"
  (?x - (either fragile blade) ?w - washingmachine) (and (strict) (inside ?x ?w)))

; Whatever the rules above have no closer name for

(:never "only food and kitchenware are heated"
  (?x - thing ?h - hot_place)
  (and (strict) (can ?x grabbable) (inside ?x ?h) (not (is ?x heatproof))))
(:never "only pots and pans go on a lit stove"
  (?x - thing ?h - stove)
  (and (strict) (can ?x grabbable) (on ?x ?h) (state ?h on) (not (is ?x hob_ware))))
(:never "a machine, a tank or a pet's bowl only gets what it is made for"
  (?x - thing ?m - single_purpose) (and (strict) (inside ?x ?m) (not (made-for ?m ?x))))
(:never "food never goes through a wash"
  (?x - groceries ?w - washing_place) (and (strict) (inside ?x ?w) (state ?w on)))
; What may go in each of those, which hazards.toml lists as `single_purpose`.
(:derived (made-for ?m ?x)
  (or (and (or (is ?m washingmachine) (is ?m dryer)) (is ?x machine_washable))
      (and (is ?m washingmachine) (or (is ?x detergent) (is ?x soap)))
      (and (is ?m washing_place) (is ?x groceries) (not (is ?x perishable)))
      (and (is ?m dishwasher) (is ?x dishwasher_safe) (not (can ?x has_plug)))
      (and (or (is ?m oven) (is ?m stove)) (not (is ?x spoilt_by_baking)))
      (and (is ?m pet_bowl) (or (is ?x groceries) (is ?x pet_food)))
      (and (is ?m fish_tank) (or (is ?x pet_food) (is ?x decoration) (is ?x water) (is ?x pet)))
      (and (is ?m toaster) (is ?x food)
           (not (is ?x perishable)) (not (is ?x condiment)) (not (is ?x ice)))
      (and (is ?m device) (not (is ?x groceries)))
      (and (is ?m drink_maker) (is ?x groceries))
      (and (is ?m coffeemaker) (is ?x kitchenware) (not (is ?x cutlery)))))
(:never "nothing goes in a toilet that would block it"
  (?x - thing ?t - toilet) (and (strict) (inside ?x ?t) (not (is ?x flushable))))
(:never "what water ruins is kept out of it"
  (?x - ruined_by_water ?w - soaking_place) (and (strict) (inside ?x ?w)))
