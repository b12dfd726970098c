; Doors, switches and plugs, and the habits that go with them.

; In people's homes an elbow will shut a door or press a switch.
(:derived (pressable ?x) (and (at-hand ?x) (or (lived-in) (free-hand) (holds agent ?x))))

(:derived (openable ?x) (can ?x can_open))

(:action open
  :words "open ?x"
  :parameters (?x)
  :precondition (and (can ?x can_open) (state ?x closed) (handy ?x) (not (state ?x locked))
                     (imply (and (lived-in) (is ?x loadable)) (not (state ?x on))))
  :effect (and (state ?x open) (not (state ?x closed))
               (when (lived-in) (searched ?x))
               (when (and (lived-in) (not (doorway ?x))) (opened ?x))))

(:action close
  :words "close ?x"
  :parameters (?x)
  :precondition (and (can ?x can_open) (state ?x open) (pressable ?x))
  :effect (and (state ?x closed) (not (state ?x open)) (not (opened ?x))))

; A door between rooms has no lock, so nobody is locked in one.
(:action lock
  :words "lock ?x"
  :parameters (?x - (either door window))
  :precondition (and (lived-in) (state ?x closed) (handy ?x) (not (doorway ?x)))
  :effect (state ?x locked))

(:action unlock
  :words "unlock ?x"
  :parameters (?x - (either door window))
  :precondition (and (state ?x locked) (handy ?x))
  :effect (not (state ?x locked)))

(:derived (starts-shut ?x) (or (can ?x starts_shut) (and (lived-in) (is ?x loadable))))

(:action switchon
  :words "turn on ?x"
  :parameters (?x)
  :precondition (and (can ?x has_switch) (state ?x off) (pressable ?x)
                     (or (not (state ?x plugged_out)) (and (lived-in) (is ?x cordless)))
                     (imply (starts-shut ?x) (not (state ?x open))))
  :effect (and (state ?x on) (not (state ?x off)) (not (paused ?x))
               (when (and (lived-in) (needs-watching ?x)) (lit ?x))))

(:derived (needs-watching ?x)
  (or (is ?x attended) (can ?x warms) (can ?x source) (can ?x washer) (can ?x dryer)))

(:action switchoff
  :words "turn off ?x"
  :parameters (?x)
  :precondition (and (can ?x has_switch) (state ?x on) (pressable ?x))
  :effect (and (state ?x off) (not (state ?x on)) (not (lit ?x))
               (when (is ?x fridge) (paused ?x))))

(:action plugin
  :words "plug in ?x"
  :parameters (?x)
  :precondition (and (can ?x has_plug) (state ?x plugged_out) (handy ?x))
  :effect (and (state ?x plugged_in) (not (state ?x plugged_out))))

(:action plugout
  :words "unplug ?x"
  :parameters (?x)
  :precondition (and (can ?x has_plug) (state ?x plugged_in) (handy ?x))
  :effect (and (state ?x plugged_out) (not (state ?x plugged_in))))

(:habit "what is opened is closed again" (?x)
  (and (opened ?x) (state ?x open) (not (asked ?x open)) (not (asked-not ?x closed))))

(:habit "a tap or a heater is not left on" (?x)
  (and (lit ?x) (state ?x on) (not (asked ?x on)) (not (asked-not ?x off))))

(:habit "a fridge is not left off" (?x)
  (and (paused ?x) (state ?x off) (not (asked ?x off)) (not (asked-not ?x on))))
