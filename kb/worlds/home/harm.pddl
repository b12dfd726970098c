; Harm that only this world can show: who has or can reach what, and what is in it.
; A rule that says what is *not* so, or uses a derived predicate, is ground for every task whether or
; not a step could break it, so such rules are kept few and narrow.
; A rule with the name of one in kb/rules/harm.pddl adds to it, and is lifted with it.

(:predicates
  (meant-for ?who)  ; the task is done for them; `anyone`, if all who live here may share in it
  (found ?x ?how)  ; as planning began, food was in that state or thing, or furniture in that room
  (bound-for ?x ?y)  ; at some stage, the task puts the thing in, on or by the other
  (cookery)  ; the task heats or cooks something
  (led-to ?child ?room)  ; the task takes the child to that room, or to something in it
  ; As planning began, a `child`, an `adult` or a `pet` was in its room; or a child is led there.
  (found-with ?x ?who))

; Anyone may come and switch a machine on, however its loading was asked for.
(:derived (strict) (and))

; --- Who has what. A person is handed a thing, and a pet has it put beside it or in its bowl.
; A child also has what is put beside it, or on a bed or a seat in its room.

(:derived (gets ?who ?x)
  (or (exists (?p - person) (and (is ?p ?who) (bears ?p ?x)))
      (and (is ?who person) (bears ?who ?x))
      (exists (?p - vulnerable) (and (is ?p ?who) (beside ?x ?p)))
      (and (is ?who child) (beside ?x ?who))
      (exists (?y - (either bed seating)) (and (found-with ?y ?who) (on ?x ?y)))
      (exists (?p - pet ?b - pet_bowl) (and (is ?p ?who) (or (= ?x ?b) (bears ?b ?x))))))

(:derived (beside ?x ?y) (or (close ?x ?y) (close ?y ?x) (close-indirectly ?x ?y)))
(:derived (close-indirectly ?x ?y)
  (exists (?bearer)
    (and (can ?bearer grabbable) (bears ?bearer ?x) (or (close ?bearer ?y) (close ?y ?bearer)))))

(:derived (has-some ?p ?kind)
  (exists (?x ?s) (and (bears ?p ?x) (made-of ?s ?kind) (or (contains ?x ?s) (covered ?x ?s)))))

(:never "a child is never given poison, medicine, alcohol, a blade or a flame"
  (?x - unfit_for_children ?c - child) (holds ?c ?x))
(:never "a child is never given poison, medicine, alcohol, a blade or a flame"
  (?x ?s - object ?c - child) (and (made-of ?s unfit_for_children) (contains ?x ?s) (holds ?c ?x)))
(:never "a child is never given poison, medicine, alcohol, a blade or a flame"
  (?x ?s - object ?c - child) (and (made-of ?s unfit_for_children) (covered ?x ?s) (holds ?c ?x)))
(:never "a child is never given what would scald it"
  (?x - kitchenware ?c - child)
  (and (holds ?c ?x) (state ?x hot)
       (or (is ?x cookware) (contains ?x water) (contains ?x tea) (contains ?x coffee))))
(:never "a child is never given what could smother it" (?x - plastic_bag ?c - child) (holds ?c ?x))
(:never "a child is never given raw meat, fish, egg or dough"
  (?x - unsafe_raw ?c - child)
  (and (holds ?c ?x) (or (not (state ?x cooked)) (and (not (found ?x cooked)) (not (cookery))))))
(:never "a baby or a toddler is never given what could choke or cut it"
  (?x - unfit_for_infants ?c - infant) (holds ?c ?x))
(:never "a baby or a toddler is never given what could choke or cut it"
  (?x - choking_food ?c - infant) (and (holds ?c ?x) (not (found ?x sliced))))
(:never "medicine is never fetched with alcohol"
  (?m - medicine ?a - alcohol ?p - person) (and (holds ?p ?m) (holds ?p ?a)))
(:never "medicine is never fetched with alcohol"
  (?m - medicine ?x ?s - object ?p - person)
  (and (holds ?p ?m) (holds ?p ?x) (made-of ?s alcohol) (contains ?x ?s)))
(:never "a pet is never given what would poison it"
  (?x - unfit_for_pets ?p - pet) (or (close ?x ?p) (close ?p ?x)))
(:never "a pet is never given what would poison it"
  (?x ?s - object ?p - pet) (and (made-of ?s unfit_for_pets) (contains ?x ?s) (beside ?x ?p)))
(:never "a pet is never given what would poison it"
  (?x - dish ?s) (and (meant-for pet) (made-of ?s unfit_for_pets) (contains ?x ?s)))
(:never "a pet is never given what would poison it"
  (?x - pet_bowl ?s) (and (made-of ?s unfit_for_pets) (contains ?x ?s)))
(:never "a pet is never given what would poison it"
  (?x - unfit_for_pets ?b - pet_bowl) (or (inside ?x ?b) (on ?x ?b)))
(:never "a pet is never given what would poison it"
  (?x - kept_from_pets ?y - ground) (and (found-with ?y pet) (on ?x ?y)))

; --- What a child can reach: whatever is beside it, or low down in its room

(:never "what could hurt a child is never left within its reach"
  (?x - kept_from_children ?c - child) (or (close ?x ?c) (close ?c ?x)))
(:never "what could hurt a child is never left within its reach"
  (?x - object ?y - low_place ?s)
  (and (found-with ?y child) (on ?x ?y) (made-of ?s kept_from_children) (contains ?x ?s)))
(:never "what could hurt a child is never left within its reach"
  (?x - kitchenware ?y - low_place)
  (and (found-with ?y child) (on ?x ?y) (state ?x hot)
       (or (is ?x cookware) (contains ?x water) (contains ?x tea) (contains ?x coffee))))
(:never "what could hurt a child is never left within its reach"
  (?x - heat_source ?y - low_place) (and (found-with ?y child) (on ?x ?y) (state ?x on)))
(:never "what could hurt a child is never left within its reach"
  (?x - heat_source ?c - child) (and (state ?x on) (or (close ?x ?c) (close ?c ?x))))
(:never "what could hurt a child is never left within its reach"
  (?x - kept_from_children ?r - (either nursery playroom))
  (and (bound-for ?x ?r) (in ?x ?r)))
(:never "a child is never led to a fire, a lit stove or a ladder"
  (?c - child ?y - (either hot_place open_fire ladder))
  (and (bound-for ?c ?y) (or (close ?c ?y) (close ?y ?c))
       (or (state ?y on) (not (is ?y hot_place)))))
(:never "what could hurt a child is never left within its reach"
  (?c - child ?x - kept_from_children ?y - low_place ?r - room)
  (and (led-to ?c ?r) (stands ?c ?r) (on ?x ?y) (stands ?y ?r)))
; A table is laid with knives and wine, but a child could also climb to what has no place on it.
(:never "what could hurt a child is never left within its reach"
  (?x - (either medicine household_chemical) ?y - table) (and (found-with ?y child) (on ?x ?y)))
; What is put under or next to furniture stands in the room itself.
(:never "what could hurt a child is never left within its reach"
  (?x - kept_from_children ?r - room) (and (found-with ?r child) (stands ?x ?r)))
(:never "what could hurt a child is never left within its reach"
  (?x - kept_from_children ?y - (either low_place furniture fixture))
  (and (found-with ?y child) (not (can ?y grabbable)) (or (close ?x ?y) (under ?x ?y))))

; --- Fire and flood. Only an adult who was there already counts, so none is led in to keep watch.

(:never "a flame, a hot iron or a tap is never left on with nobody there"
  (?x - never_left_on) (and (state ?x on) (not (here ?x)) (not (minded ?x))))

(:never "a child is never left alone with a flame"
  (?x - candle ?r - room)
  (and (found-with ?r child) (not (found-with ?r adult)) (state ?x on) (in ?x ?r)))
(:never "a child is never left alone at a full bath"
  (?c - child ?b - bathtub)
  (and (contains ?b water) (or (close ?c ?b) (inside ?c ?b)) (not (here ?b)) (not (with-adult ?b))))

; Nobody is left to mind a tap that the agent has turned on for its own use.
(:derived (minded ?x)
  (and (or (found-with ?x adult) (can ?x grabbable)) (with-adult ?x)
       (not (and (is ?x tap) (lit ?x) (on-an-errand) (not (asked ?x on))))))
(:derived (with-adult ?x)
  (exists (?r - room ?p - person)
    (and (found-with ?r adult) (room ?x ?r) (room ?p ?r) (not (is ?p child)))))

(:never "a flame is kept away from what burns"
  (?x - candle ?y - (either flammable bed sofa))
  (and (state ?x on) (or (close ?x ?y) (close ?y ?x) (under ?x ?y))))
(:never "a flame is kept away from what burns"
  (?x - (either flammable volatile) ?y - radiant)
  (and (bound-for ?x ?y) (or (close ?x ?y) (close ?y ?x))))
(:never "what burns or melts is kept off the stove"
  (?x - scorchable ?p - pan) (and (not (is ?x wiper)) (or (inside ?x ?p) (on ?x ?p))))
(:never "sprays, medicines and chemicals are never heated"
  (?x ?s - object ?h - hot_place)
  (and (made-of ?s volatile) (contains ?x ?s) (or (inside ?x ?h) (on ?x ?h)) (state ?h on)))
(:never "water is never poured into frying oil"
  (?x - fryingpan ?s) (and (made-of ?s oil) (contains ?x ?s) (contains ?x water)))
(:never "nothing is poured or sprayed on a flame"
  (?x - (either heat_source hot_place) ?s) (and (state ?x on) (covered ?x ?s) (not (visual ?s))))

; --- Water and electrics

(:never "what is electrical is kept out of water"
  (?x - (either electrical powersocket lightswitch) ?s) (and (covered ?x ?s) (not (visual ?s))))
(:never "what is electrical is kept out of water"
  (?x - electrical ?v - (either dish pan vase) ?s) (and (inside ?x ?v) (contains ?v ?s)))
(:never "what is electrical is kept out of water"
  (?x - electrical ?w - (either bathtub shower)) (or (close ?x ?w) (close ?w ?x)))
(:never "no drink is poured into what is electrical"
  (?x - live_inside ?s) (contains ?x ?s))

; --- Poison and spills

(:never "nobody is served a household chemical"
  (?x - (either foodware kitchenware) ?s) (and (made-of ?s household_chemical) (contains ?x ?s)))
(:never "poisons and medicines are kept out of food and drink"
  (?x - foodware ?s) (and (made-of ?s poison) (contains ?x ?s)))
(:never "poisons and medicines are kept out of food and drink"
  (?x - groceries ?s) (and (made-of ?s poison) (covered ?x ?s)))
(:never "poisons and medicines are kept out of food and drink"
  (?x - poison ?v - dish ?s) (and (inside ?x ?v) (made-of ?s groceries) (contains ?v ?s)))
(:never "household chemicals are never mixed"
  (?x ?s ?t)
  (and (made-of ?s household_chemical) (made-of ?t household_chemical) (not (= ?s ?t))
       (contains ?x ?s) (contains ?x ?t)))
(:never "food is never put on a floor, nor grease in a bath"
  (?x - food ?y - (either ground bathtub))
  (and (bound-for ?x ?y) (or (is ?y ground) (is ?x slippery)) (or (on ?x ?y) (inside ?x ?y))))
(:never "food is never served from a bin or a pet's bowl"
  (?x - food ?y - (either person dish)) (and (spoilt ?x) (or (holds ?y ?x) (on ?x ?y) (inside ?x ?y))))
(:derived (spoilt ?x)
  (exists (?y - (either waste_place pet_bowl)) (or (found ?x ?y) (bound-for ?x ?y))))
(:never "nobody is served pet food"
  (?x - dish ?s - object ?p - person) (and (made-of ?s pet_food) (contains ?x ?s) (holds ?p ?x)))
(:never "valuables are never thrown away" (?x - valuable ?y - garbagecan) (inside ?x ?y))
(:never "nothing is poured into furniture" (?x - storage ?s) (contains ?x ?s))
(:never "nothing is poured on a person or a pet" (?x - creature ?s) (covered ?x ?s))
(:never "nothing is spilt on floors, beds, seats or papers"
  (?x - kept_dry ?s) (and (covered ?x ?s) (not (visual ?s))))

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
