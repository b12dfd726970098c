; Contamination. What has touched raw meat, waste or a chemical is `contaminated` until it is washed.
; The effects of `cut`, `grab`, `spray`, `sponge` and `wipe` say when that happens, and these rules
; keep such a thing from food, dishes and people.

(:derived (raw-meat ?x) (and (lived-in) (is ?x raw_food) (not (state ?x cooked))))

(:never "what has touched raw meat, waste or a chemical is washed before it is used again"
  (?x - knife ?y - groceries)
  (and (did cut ?x) (did cut ?y) (state ?x contaminated)
       (or (not (is ?y raw_food)) (state ?y cooked))))
(:never "what has touched raw meat, waste or a chemical is washed before it is used again"
  (?x - wiper ?y - thing)
  (and (state ?x contaminated) (not (= ?x ?y)) (not (is ?y waste_place))
       (or (and (did wipe ?x) (did wipe ?y)) (and (did sponge ?x) (did sponge ?y)))))
(:never "what has touched raw meat, waste or a chemical is washed before it is used again"
  (?x - groceries ?y - kitchenware)
  (and (or (on ?x ?y) (inside ?x ?y)) (state ?y contaminated)
       (or (not (is ?x raw_food)) (state ?x cooked))))
(:never "what has touched raw meat, waste or a chemical is washed before it is used again"
  (?y - kitchenware ?s)
  (and (made-of ?s groceries) (contains ?y ?s) (state ?y contaminated)))
(:never "what has touched raw meat, waste or a chemical is washed before it is used again"
  (?x - kept_clean ?p - person) (and (holds ?p ?x) (state ?x contaminated)))

(:never "a towel or a tea towel is never used on a toilet or a bin"
  (?x - linen) (state ?x contaminated))

(:never "raw meat is kept off what is eaten uncooked"
  (?x - eaten_raw ?m - raw_food) (and (on ?x ?m) (not (found ?m cooked)) (not (cookery))))
(:never "raw meat is kept off what is eaten uncooked"
  (?x - eaten_raw ?m - raw_food ?y - eaten_from)
  (and (not (found ?m cooked)) (not (cookery))
       (or (on ?x ?y) (inside ?x ?y)) (or (on ?m ?y) (inside ?m ?y))))

(:habit "what has touched raw meat or waste is not left unwashed" (?x - (either kitchenware wiper))
  (and (fetched ?x) (state ?x contaminated) (not (asked ?x inside)) (not (moved-later ?x))))
(:habit "a used knife or pan is not put away unwashed" (?x - (either knife cookware) ?y - storage)
  (and (fetched ?x) (inside ?x ?y) (state ?x dirty) (not (asked-at ?x ?y))))
