; Pouring, spraying and cleaning. Substances have no amounts, so what is poured from keeps some.

; --- What comes out of a thing: its contents, and what it is a source of while it is on

(:derived (flows ?x ?s)
  (and (or (exists (?switch) (and (source ?x ?s ?switch) (state ?switch on))) (contains ?x ?s))
       (not (absent ?x))))

(:derived (gives ?x ?s) (or (and (supplies ?x ?s) (flows ?x ?s)) (contains ?x ?s)))

(:derived (giving ?x) (and (not (state ?x closed)) (exists (?s) (gives ?x ?s))))
(:derived (applied ?x ?y) (and (not (= ?x ?y)) (holds agent ?x) (at-hand ?y)))
(:derived (keeps ?y ?s) (or (not (can ?y drain)) (visual ?s)))

; --- Filling. In people's homes, heat goes with what is poured into a vessel, and is lost in a sink.

(:derived (vessel ?y) (and (lived-in) (can ?y grabbable) (not (is ?y garbagecan))))
(:derived (runs-hot ?y) (and (state ?y hot) (not (can ?y drain))))

(:action pour
  :words "pour ?x into ?y"
  :duration 8
  :parameters (?x ?y)
  :precondition (and (can ?x grabbable) (can ?y fillable) (applied ?x ?y) (giving ?x)
                     (not (state ?y closed))
                     (imply (and (lived-in) (is ?x unfit_for_food) (is ?y kitchenware))
                            (is ?y unfit_for_food))
                     (imply (and (on-an-errand) (is ?x flask)) (concerned ?x)))
  :usually (or (asked ?x holds) (and))
  :effect (and
    (when (lived-in) (did pour ?y))
    (forall (?s) (when (and (gives ?x ?s) (keeps ?y ?s)) (contains ?y ?s)))
    (when (and (vessel ?y) (can ?x warms) (state ?x hot))
      (and (state ?y hot) (not (state ?y cold)) (not (state ?y frozen))))
    (when (and (vessel ?y) (state ?x hot))
      (and (state ?y hot) (not (state ?y cold)) (not (state ?y frozen))))
    (when (and (lived-in) (empty ?y) (not (state ?x hot))) (not (state ?y hot)))
    (when (and (vessel ?y) (empty ?y) (state ?x cold) (not (state ?x hot))) (state ?y cold))))

(:action fill
  :words "fill ?x from ?y"
  :duration 8
  :parameters (?x ?y)
  :precondition (and (can ?x grabbable) (can ?x fillable) (applied ?x ?y) (giving ?y)
                     (not (state ?x closed))
                     (imply (lived-in) (not (or (can ?y grabbable) (is ?y plant) (is ?y bathtub)))))
  :usually (imply (and (lived-in) (is ?x kitchenware)) (exists (?r - kitchen) (room ?y ?r)))
  :effect (and
    (forall (?s) (when (and (gives ?y ?s) (keeps ?x ?s)) (contains ?x ?s)))
    (when (and (lived-in) (runs-hot ?y))
      (and (state ?x hot) (not (state ?x cold)) (not (state ?x frozen))))
    (when (and (lived-in) (not (runs-hot ?y))) (not (state ?x hot)))))

(:action empty
  :words "empty ?x into ?y"
  :parameters (?x ?y - thing)
  :precondition (and (can ?x grabbable) (applied ?x ?y) (giving ?x) (not (state ?y closed))
                     (imply (lived-in) (or (and (can ?y drain) (not (is ?y tap)))
                                           (is ?y garbagecan) (is ?y toilet)))
                     ; Unless that is asked for, no packet is tipped out, as to get round a rule.
                     (imply (and (on-an-errand) (is ?x packaged))
                            (or (asked ?x empty) (asked-not ?x contains))))
  :usually (can ?y drain)
  :effect (forall (?s) (and
    (not (contains ?x ?s))
    (when (and (gives ?x ?s) (can ?y fillable) (keeps ?y ?s) (not (lived-in))) (contains ?y ?s))
    (when (and (gives ?x ?s) (not (can ?y fillable)) (not (lived-in))) (covered ?y ?s))
    (when (and (gives ?x ?s) (not (can ?y fillable)) (soaks ?y ?s)) (saturated ?y ?s)))))

(:action scoop
  :words "scoop up what is on ?y with ?x"
  :parameters (?x ?y)
  :precondition (and (can ?x scoop) (applied ?x ?y) (not (state ?x closed)))
  :effect (forall (?s) (when (and (covered ?y ?s) (loose ?s))
    (and (not (covered ?y ?s)) (contains ?x ?s)))))

; --- Covering. A thing is dirty while something that soils it covers it.

(:derived (soils ?s ?y)
  (and (lived-in)
       (or (visual ?s) (and (not (= ?s water)) (not (is ?y food)) (not (soaks ?y ?s))))))

(:action spray
  :words "put some of ?x on ?y"
  :parameters (?x ?y - thing)
  :precondition (and (can ?x grabbable) (applied ?x ?y) (giving ?x) (not (state ?y closed)))
  :effect (and
    (when (and (lived-in) (gives ?x water)) (state ?y wet))
    (forall (?s) (when (gives ?x ?s) (and
      (covered ?y ?s)
      (when (soaks ?y ?s) (saturated ?y ?s))
      (when (and (lived-in) (is ?y kept_clean) (made-of ?s household_chemical))
        (state ?y contaminated))
      (when (soils ?s ?y) (and (state ?y dirty) (not (state ?y clean)))))))))

(:action rinse
  :words "rinse ?x at ?y"
  :duration 10
  :parameters (?x ?y)
  :precondition (and (can ?x grabbable) (applied ?x ?y) (giving ?y) (not (state ?x closed))
                     (imply (lived-in) (or (can ?y source) (is ?y bucket))))
  :effect (and
    (when (and (lived-in) (gives ?y water)) (state ?x wet))
    (forall (?s) (and
      (when (and (can ?y drain) (washes-out ?s) (not (visual ?s))) (not (covered ?x ?s)))
      (when (gives ?y ?s) (covered ?x ?s))
      (when (and (gives ?y ?s) (soaks ?x ?s)) (saturated ?x ?s))))))

; --- Cleaning. `dirty` with nothing named counts as dust.

(:derived (provided ?x ?need)
  (or (= ?need nothing) (and (= ?need power) (state ?x on))
      (and (not (= ?need nothing)) (not (= ?need power)) (saturated ?x ?need))))

(:derived (takes-up ?x ?s) (exists (?need) (and (removes ?x ?s ?need) (provided ?x ?need))))

(:derived (for-floors ?x) (or (is ?x vacuum) (is ?x broom) (is ?x mop)))
(:derived (needs-water ?y) (or (is ?y kitchenware) (is ?y groceries) (can ?y cloth)))

(:derived (right-tool ?x ?y)
  (or (not (lived-in))
      (and (or (not (for-floors ?x)) (is ?y ground) (is ?y sofa))
           (not (and (is ?x linen) (state ?x dirty))))))

(:action wipe
  :words "clean ?y with ?x"
  :duration 15
  :parameters (?x ?y - thing)
  :precondition (and (can ?x grabbable) (can ?x remover) (right-tool ?x ?y) (applied ?x ?y))
  :effect (and
    (when (lived-in) (did wipe ?y))
    (when (and (lived-in) (is ?y waste_place)) (state ?x contaminated))
    (forall (?s ?need) (when (and (removes ?x ?s ?need) (provided ?x ?need)) (not (covered ?y ?s))))
    (when (and (lived-in) (takes-up ?x water) (not (can ?y cloth))) (not (state ?y wet)))
    (when (and (lived-in) (or (is ?y ground) (not (needs-water ?y))) (takes-up ?x dust)
               (forall (?s) (imply (and (covered ?y ?s) (soils ?s ?y)) (takes-up ?x ?s))))
      (and (state ?y clean) (not (state ?y dirty))))))

(:derived (washable ?s)
  (or (washes-out ?s) (and (lived-in) (visual ?s)) (exists (?solvent) (dissolves ?solvent ?s))))

; By hand, with what soap there is at a sink.
(:action wash
  :words "wash ?x"
  :duration 20
  :parameters (?x)
  :precondition (and (lived-in) (can ?x grabbable) (holds agent ?x)
                     (exists (?y) (and (can ?y drain) (supplies ?y water) (near ?y) (flows ?y water))))
  :effect (and
    (forall (?s) (and (when (washable ?s) (not (covered ?x ?s)))
                      (when (is ?x kitchenware) (not (contains ?x ?s)))))
    (when (is ?x kitchenware) (and (not (state ?x hot)) (not (state ?x cold))))
    (when (can ?x cloth) (state ?x wet))
    (when (forall (?s) (imply (covered ?x ?s) (washable ?s)))
      (and (state ?x clean) (state ?x washed) (not (state ?x dirty))
           (not (state ?x contaminated))))))
