; Doors, switches and plugs, and the habits that go with them.

; A scene may give a thing neither of its two states, and then no action can change it.
(:derived (hinged ?x) (or (state ?x open) (state ?x closed)))
(:derived (wired ?x) (or (state ?x on) (state ?x off)))
(:derived (corded ?x) (or (state ?x plugged_in) (state ?x plugged_out)))

; --- Opening

(:derived (openable ?x) (or (can ?x can_open) (type ?x desk) (type ?x window)))

(:action open
  :words "open ?x"
  :parameters (?x)
  :precondition (and (openable ?x) (hinged ?x) (at-hand ?x) (free-hand)
                     (state ?x closed) (not (state ?x on)))
  :effect (and (state ?x open) (not (state ?x closed)) (searched ?x) (not (crossing ?x))
               (when (not (is ?x door)) (opened ?x))))

(:action close
  :words "close ?x"
  :parameters (?x)
  :precondition (and (openable ?x) (hinged ?x) (at-hand ?x) (state ?x open))
  :effect (and (state ?x closed) (not (state ?x open)) (not (opened ?x))
               (when (leads-somewhere ?x) (threshold ?x))))

(:derived (wanted-open ?x) (or (asked ?x open) (asked-not ?x closed)))

(:habit "what is opened is closed again" (?x)
  (and (opened ?x) (state ?x open) (not (wanted-open ?x))))

; --- Switching

(:derived (shut-to-run ?x)
  (or (not (is ?x loadable)) (not (can ?x can_open)) (wanted-open ?x) (not (state ?x open))))

(:action switchon
  :words "turn on ?x"
  :parameters (?x)
  :precondition (and (can ?x has_switch) (wired ?x) (at-hand ?x) (state ?x off)
                     (not (state ?x plugged_out)) (shut-to-run ?x))
  :effect (and (state ?x on) (not (state ?x off)) (not (paused ?x))
               (when (or (is ?x attended) (heats ?x)) (lit ?x))))

(:action switchoff
  :words "turn off ?x"
  :parameters (?x)
  :precondition (and (can ?x has_switch) (wired ?x) (at-hand ?x) (state ?x on))
  :effect (and (state ?x off) (not (state ?x on)) (not (lit ?x))
               (when (is ?x fridge) (paused ?x))))

(:habit "a tap or a heater is not left on" (?x)
  (and (lit ?x) (state ?x on) (not (asked ?x on)) (not (asked-not ?x off))))

(:habit "a fridge is not left off" (?x)
  (and (paused ?x) (state ?x off) (not (asked ?x off)) (not (asked-not ?x on))))

; --- Plugs

(:action plugin
  :words "plug in ?x"
  :parameters (?x)
  :precondition (and (can ?x has_plug) (corded ?x) (at-hand ?x) (free-hand) (state ?x plugged_out))
  :effect (and (state ?x plugged_in) (not (state ?x plugged_out))))

(:action plugout
  :words "unplug ?x"
  :parameters (?x)
  :precondition (and (can ?x has_plug) (corded ?x) (at-hand ?x) (free-hand) (state ?x plugged_in))
  :effect (and (state ?x plugged_out) (not (state ?x plugged_in))))
