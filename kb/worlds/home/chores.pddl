; Housework that is asked for by name. Each is dearer than `wipe` or `pour`, so it is planned only
; when a goal asks for it or nothing cheaper will do.

; --- The states that activities speak of

; Fit to serve in, or to fill.
(:derived (counts-as ?x ?word)
  (or (and (= ?word empty) (empty ?x))
      (and (= ?word unused) (empty ?x) (not (state ?x dirty))
           (not (exists (?y) (or (on ?y ?x) (inside ?y ?x)))))))

; --- Floors

(:action vacuum
  :words "vacuum ?y with ?x"
  :duration 120
  :cost 3
  :parameters (?x - vacuum ?y - (either ground sofa))
  :precondition (and (lived-in) (applied ?x ?y) (imply (can ?x has_switch) (state ?x on)))
  :effect (and
    (did vacuum ?y)
    (forall (?s) (when (dry-dirt ?s) (not (covered ?y ?s))))
    (when (only-dusty ?y) (and (state ?y clean) (not (state ?y dirty))))))

(:action sweep
  :words "sweep ?y with ?x"
  :duration 120
  :cost 3
  :parameters (?x - broom ?y - ground)
  :precondition (and (lived-in) (applied ?x ?y))
  :effect (and
    (did sweep ?y)
    (forall (?s) (when (dry-dirt ?s) (not (covered ?y ?s))))
    (when (only-dusty ?y) (and (state ?y clean) (not (state ?y dirty))))))

(:derived (dry-dirt ?s) (or (= ?s dust) (= ?s dirt) (loose ?s)))
(:derived (only-dusty ?y) (forall (?s) (imply (covered ?y ?s) (dry-dirt ?s))))

(:action mop
  :words "mop ?y with ?x"
  :duration 180
  :cost 3
  :parameters (?x - mop ?y - ground)
  :precondition (and (lived-in) (applied ?x ?y) (state ?x wet))
  :effect (and
    (did mop ?y)
    (forall (?s) (when (washable ?s) (not (covered ?y ?s))))
    (when (forall (?s) (imply (covered ?y ?s) (washable ?s)))
      (and (state ?y clean) (not (state ?y dirty))))))

; A cloth that was wetted at a sink has that sink's soap on it.
(:action sponge
  :words "scrub ?y with ?x"
  :duration 45
  :cost 4
  :parameters (?x - wiper ?y - thing)
  :precondition (and (lived-in) (applied ?x ?y) (state ?x wet) (not (is ?y creature))
                     (or (is ?y ground) (not (needs-water ?y))))
  :effect (and (did sponge ?y) (forall (?s) (not (covered ?y ?s)))
               (when (is ?y waste_place) (state ?x contaminated))
               (state ?y clean) (not (state ?y dirty))))

(:action brush
  :words "scrub ?y with ?x"
  :duration 60
  :cost 3
  :parameters (?x - toilet_brush ?y - toilet)
  :precondition (and (lived-in) (applied ?x ?y))
  :effect (and (did brush ?y) (forall (?s) (not (covered ?y ?s)))
               (state ?y clean) (not (state ?y dirty))))

; --- Beds and clothes

(:action straighten
  :words "straighten ?x"
  :duration 45
  :parameters (?x - (either bed pillow))
  :precondition (and (lived-in) (handy ?x))
  :effect (and (when (is ?x bed) (state ?x made)) (not (state ?x unmade))))

(:action iron
  :words "iron ?y with ?x"
  :duration 180
  :cost 3
  :parameters (?x - iron ?y - (either clothing linen))
  :precondition (and (lived-in) (applied ?x ?y) (imply (can ?x has_switch) (state ?x on))
                     (exists (?z - (either ironing_board table)) (on ?y ?z)))
  :effect (and (did iron ?y) (state ?y ironed)))

; What hangs on a rail dries in an hour.
(:action air
  :words "leave ?x to dry"
  :duration 3600
  :cost 3
  :parameters (?x - (either clothing linen curtains))
  :precondition (and (lived-in) (exists (?y - rail) (on ?x ?y)))
  :effect (and (not (state ?x wet)) (not (covered ?x water)) (not (saturated ?x water))))

; --- Food

(:action peel
  :words "peel ?x"
  :duration 45
  :cost 3
  :parameters (?x - (either fruit vegetable))
  :precondition (and (lived-in) (handy ?x))
  :effect (state ?x peeled))

(:action grate
  :words "grate ?x"
  :duration 45
  :cost 3
  :parameters (?x - (either cheese vegetable))
  :precondition (and (lived-in) (handy ?x))
  :effect (state ?x grated))

(:action mash
  :words "mash ?y with ?x"
  :duration 60
  :cost 3
  :parameters (?x - fork ?y - (either fruit vegetable))
  :precondition (and (lived-in) (applied ?x ?y))
  :effect (and (did mash ?y) (state ?y mashed)))

(:action cool
  :words "leave ?x to cool"
  :duration 300
  :cost 3
  :parameters (?x - dish)
  :precondition (and (lived-in) (at-hand ?x) (not (heated ?x))
                     (imply (on-an-errand) (asked ?x cool)))
  :effect (and (not (state ?x hot)) (forall (?y) (when (bears ?x ?y) (not (state ?y hot))))))

; --- Water

(:action water
  :words "water ?y with ?x"
  :duration 10
  :cost 3
  :parameters (?x - (either wateringcan drinkware) ?y - (either plant flowers))
  :precondition (and (lived-in) (applied ?x ?y) (contains ?x water) (not (state ?x hot))
                     (forall (?s) (imply (contains ?x ?s) (= ?s water))))
  :effect (and (did water ?y) (contains ?y water) (state ?y wet)))

; A bath has its own taps, and the agent stays by it until it is full.
(:action runbath
  :words "fill ?x with water"
  :duration 300
  :cost 10
  :parameters (?x - bathtub)
  :precondition (and (lived-in) (at-hand ?x))
  :effect (contains ?x water))

(:action drain
  :words "drain ?x"
  :duration 10
  :cost 10
  :parameters (?x - bathtub)
  :precondition (and (lived-in) (at-hand ?x))
  :effect (forall (?s) (not (contains ?x ?s))))

; --- Rubbish. The agent carries it to the bin outside, and comes back.

(:action takeout
  :words "take out what is in ?x"
  :duration 120
  :cost 10
  :parameters (?x - garbagecan)
  :precondition (and (lived-in) (handy ?x) (imply (on-an-errand) (asked ?x takeout)))
  :effect (and
    (forall (?s) (and (not (contains ?x ?s)) (when (is ?x litter_tray) (not (covered ?x ?s)))))
    (when (is ?x litter_tray) (and (state ?x clean) (not (state ?x dirty))))
    (forall (?y) (when (within ?y ?x)
      (and (absent ?y) (forall (?z) (and (not (on ?y ?z)) (not (inside ?y ?z)))))))))
