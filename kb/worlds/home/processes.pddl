; Cutting and stirring, and what happens while the agent waits: heat, cold, recipes and washing.
; All the effects of one wait are worked out from the state before it.

; --- What a source of heat or cold reaches

(:derived (works-shut ?h) (or (can ?h works_shut) (and (lived-in) (can ?h chills))))

(:derived (running ?h)
  (and (or (can ?h always_on) (and (state ?h on) (not (state ?h plugged_out))))
       (or (not (works-shut ?h)) (not (state ?h open)))))

; In people's homes an appliance works only on what it is made for.
(:derived (chamber ?h)
  (or (and (not (lived-in)) (can ?h encloses))
      (and (lived-in) (or (can ?h chills) (affords ?h heat)))))
(:derived (baker ?h) (and (lived-in) (or (is ?h oven) (and (is ?h stove) (can ?h can_open)))))
(:derived (bakeable ?x) (or (is ?x cookware) (and (is ?x food) (not (is ?x drink)))))
(:derived (hob ?h) (and (lived-in) (is ?h stove)))
(:derived (bare-top ?h) (and (not (lived-in)) (not (can ?h encloses))))
(:derived (warms-itself ?h) (or (not (lived-in)) (can ?h grabbable)))

(:derived (exposed ?x ?h)
  (or (and (= ?x ?h) (warms-itself ?h))
      (and (chamber ?h) (within ?x ?h))
      (and (baker ?h) (bakeable ?x) (within ?x ?h))
      (and (bare-top ?h) (or (on ?x ?h) (bears ?h ?x)))
      (and (hob ?h) (is ?x cookware) (on ?x ?h))
      (and (hob ?h) (is ?x food) (exists (?p - cookware) (and (inside ?x ?p) (on ?p ?h))))
      (and (hob ?h) (is ?x food) (exists (?p - cookware) (and (on ?x ?p) (on ?p ?h))))
      (and (is ?h toaster) (is ?x bread) (inside ?x ?h))))

(:derived (under-flame ?x ?h)
  (or (close ?h ?x) (close ?x ?h)
      (exists (?y) (and (or (close ?h ?y) (close ?y ?h)) (bears ?y ?x)))))

(:derived (heated ?x) (exists (?h) (and (can ?h warms) (exposed ?x ?h) (running ?h))))
(:derived (freezing ?x) (exists (?h) (and (can ?h freezes) (exposed ?x ?h) (running ?h))))

; --- Recipes. Each thing that one takes has a slot, which any of several things may fill.

(:derived (fit-for ?x ?slot ?v)
  (and (not (absent ?x))
       (imply (raw ?slot) (not (state ?x cooked)))
       (imply (precooked ?slot) (state ?x cooked))
       (forall (?s) (imply (topped ?slot ?s) (covered ?x ?s)))
       (forall (?y) (imply (laid-on ?slot ?y) (on ?x ?y)))
       (or (exists (?y) (laid-on ?slot ?y)) (bears ?v ?x))))

(:derived (gathered ?r ?v)
  (and (forall (?s) (imply (takes ?r ?s) (contains ?v ?s)))
       (forall (?slot) (imply (slot ?r ?slot)
         (exists (?x) (and (fills ?x ?slot) (fit-for ?x ?slot ?v)))))
       (forall (?other) (imply (batch-after ?r ?other) (made ?other)))
       (not (made ?r))))

; Of two recipes that want the same input, the longer has it.
(:derived (ready ?r ?v)
  (and (gathered ?r ?v)
       (not (exists (?other) (and (outranks ?other ?r) (recipe ?other ?v) (gathered ?other ?v))))))

(:derived (cooking ?r ?v)
  (and (ready ?r ?v)
       (or (and (run-by ?r ?v) (state ?v on) (not (state ?v open)))
           (and (steeped ?r) (state ?v hot))
           (exists (?h) (and (heated-by ?r ?h) (exposed ?v ?h) (running ?h))))))

(:derived (used-in ?v ?s)
  (exists (?r) (and (takes ?r ?s) (recipe ?r ?v) (not (stirred ?r)) (cooking ?r ?v))))

(:derived (used ?x)
  (exists (?slot ?r ?v)
    (and (fills ?x ?slot) (slot ?r ?slot) (recipe ?r ?v) (not (stirred ?r)) (bears ?v ?x)
         (cooking ?r ?v))))

(:action stir
  :words "stir what is in ?y with ?x"
  :duration 10
  :parameters (?x ?y)
  :precondition (and (can ?x grabbable) (can ?x stirrer) (can ?y fillable) (applied ?x ?y)
                     (not (state ?y closed)))
  :effect (and
    (when (lived-in) (did stir ?y))
    (forall (?r) (when (and (stirred ?r) (recipe ?r ?y) (ready ?r ?y)) (and
      (forall (?s) (and (when (takes ?r ?s) (not (contains ?y ?s)))
                        (when (makes ?r ?s) (contains ?y ?s))))
      (forall (?slot ?z) (when (and (slot ?r ?slot) (fills ?z ?slot) (bears ?y ?z))
        (and (absent ?z) (forall (?w) (and (not (on ?z ?w)) (not (inside ?z ?w))))))))))))

; --- Cutting. In people's homes a thing stays one thing, which is then `sliced`.

(:derived (resting ?y)
  (and (not (holds agent ?y)) (not (exists (?z) (or (on ?z ?y) (inside ?z ?y))))))

(:derived (in-turn ?y) (forall (?other) (imply (cut-after ?y ?other) (absent ?other))))

(:action cut
  :words "cut ?y with ?x"
  :duration 30
  :parameters (?x ?y)
  :precondition (and (can ?x grabbable) (can ?x slicer) (can ?y cuttable) (applied ?x ?y)
                     (imply (lived-in) (is ?x knife)) (resting ?y) (in-turn ?y))
  :effect (and
    (when (lived-in) (and (state ?y sliced) (did cut ?y) (state ?x dirty) (not (state ?x clean))))
    (when (raw-meat ?y) (state ?x contaminated))
    (when (not (lived-in))
      (and (absent ?y) (forall (?z) (and (not (on ?y ?z)) (not (inside ?y ?z))))))
    (forall (?half) (when (half-of ?half ?y) (and
      (not (absent ?half))
      (forall (?z) (and (when (on ?y ?z) (on ?half ?z)) (when (inside ?y ?z) (inside ?half ?z))))
      (forall (?state) (when (state ?y ?state) (state ?half ?state)))
      (forall (?s) (when (covered ?y ?s) (covered ?half ?s))))))
    (forall (?s ?z) (and
      (when (and (dices ?y ?s) (not (state ?y cooked)) (rests ?y ?z) (is ?z thing))
        (contains ?z ?s))
      (when (and (dices-cooked ?y ?s) (state ?y cooked) (rests ?y ?z) (is ?z thing))
        (contains ?z ?s))))))

; --- Washing machines and dryers

(:derived (washing ?m) (and (state ?m on) (not (state ?m open))))

(:derived (has-inside ?m ?s)
  (or (contains ?m ?s)
      (exists (?x) (and (within ?x ?m) (or (contains ?x ?s) (covered ?x ?s) (saturated ?x ?s))))))

; In people's homes a machine is taken to have its own detergent.
(:derived (washed-away ?m ?s)
  (or (washes-out ?s)
      (and (lived-in) (washable ?s))
      (exists (?solvent) (and (dissolves ?solvent ?s) (has-inside ?m ?solvent)))))

(:derived (made-to-wash ?m ?x)
  (or (not (lived-in))
      (and (is ?m dishwasher) (is ?x kitchenware))
      (and (not (is ?m dishwasher)) (or (can ?x cloth) (can ?x clothes)))))

; --- Waiting

(:action wait
  :words "wait"
  :effect (and
    ; Temperature. In people's homes a thing stays hot until it is chilled, and cold until warmed.
    (forall (?h ?x) (and
      (when (and (can ?h warms) (exposed ?x ?h) (running ?h))
        (and (state ?x hot) (not (state ?x cold)) (not (state ?x frozen))))
      (when (and (lived-in) (can ?h chills) (exposed ?x ?h) (running ?h) (not (heated ?x)))
        (and (state ?x cold) (not (state ?x hot))))
      (when (and (can ?h freezes) (exposed ?x ?h) (running ?h) (not (heated ?x)))
        (state ?x frozen))
      (when (and (cooks ?h ?x) (exposed ?x ?h) (running ?h)) (state ?x cooked))
      (when (and (can ?h lighter) (can ?x flammable) (under-flame ?x ?h) (state ?h on))
        (and (state ?x on_fire) (state ?x hot) (not (state ?x cold)) (not (state ?x frozen))))))
    (forall (?x) (and
      (when (and (not (lived-in)) (not (heated ?x))) (not (state ?x hot)))
      (when (not (freezing ?x)) (not (state ?x frozen)))))

    ; Recipes use up their inputs, and their products appear in the vessel.
    (forall (?r ?v) (when (and (recipe ?r ?v) (not (stirred ?r)) (cooking ?r ?v)) (and
      (forall (?s) (and (when (takes ?r ?s) (not (contains ?v ?s)))
                        (when (makes ?r ?s) (contains ?v ?s))))
      (when (and (lived-in) (comes-out ?r hot))
        (and (state ?v hot) (not (state ?v cold)) (not (state ?v frozen))))
      (forall (?slot ?x) (when (and (slot ?r ?slot) (fills ?x ?slot) (bears ?v ?x))
        (and (absent ?x) (forall (?y) (and (not (on ?x ?y)) (not (inside ?x ?y)))))))
      (forall (?x) (when (bakes ?r ?x) (and
        (made ?r) (not (absent ?x))
        (when (can ?v tray) (on ?x ?v))
        (when (not (can ?v tray)) (inside ?x ?v))
        (when (heated ?v) (state ?x hot))
        (when (freezing ?v) (state ?x frozen))
        (forall (?state) (when (comes-out ?r ?state) (state ?x ?state)))))))))

    ; Heat melts and cooks what no recipe has used.
    (forall (?h ?s ?t ?x) (when (and (turns ?h ?s ?t) (exposed ?x ?h) (running ?h)) (and
      (when (and (contains ?x ?s) (not (used-in ?x ?s)))
        (and (not (contains ?x ?s)) (contains ?x ?t)))
      (when (covered ?x ?s) (and (not (covered ?x ?s)) (covered ?x ?t))))))
    (forall (?h ?x ?s) (when (and (melts ?h ?x ?s) (exposed ?x ?h) (running ?h) (not (used ?x)))
      (and (absent ?x)
           (forall (?y) (and (not (on ?x ?y)) (not (inside ?x ?y))
                             (when (rests ?x ?y) (contains ?y ?s)))))))
    (forall (?h ?s ?t ?x)
      (when (and (boils ?h ?s ?t) (exposed ?x ?h) (running ?h) (contains ?x ?s)
                 (not (used-in ?x ?s))
                 (or (and (contains ?x water) (not (used-in ?x water))) (contains ?x cooked__water)))
        (and (not (contains ?x ?s)) (contains ?x ?t) (not (contains ?x cooked__water)))))

    ; Washing and drying.
    (forall (?m ?s) (when (and (can ?m washer) (washing ?m) (washed-away ?m ?s))
      (not (contains ?m ?s))))
    (forall (?m ?x) (when (and (can ?m washer) (within ?x ?m) (washing ?m) (made-to-wash ?m ?x))
      (and
        (forall (?s) (when (washed-away ?m ?s)
          (and (not (covered ?x ?s)) (not (contains ?x ?s)) (not (saturated ?x ?s)))))
        (when (not (lived-in)) (covered ?x water))
        (when (soaks ?x water) (saturated ?x water))
        (when (and (lived-in) (not (is ?m dishwasher))) (state ?x wet))
        (when (and (lived-in) (forall (?s) (imply (covered ?x ?s) (washable ?s))))
          (and (state ?x clean) (state ?x washed) (not (state ?x dirty))
               (not (state ?x contaminated)))))))
    (forall (?m ?x) (when (and (can ?m dryer) (within ?x ?m) (washing ?m))
      (and (not (covered ?x water)) (not (contains ?x water)) (not (saturated ?x water))
           (not (state ?x wet)))))))
