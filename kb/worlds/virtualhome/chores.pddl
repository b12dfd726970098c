; Washing, cooking, and the actions that change nothing in the simulator.

; --- Washing needs running water. A thing that can't be carried is wiped, if there is a cloth.

(:derived (running-tap-near) (exists (?t - tap) (and (state ?t on) (near ?t))))
(:derived (goes-to-the-tap ?x) (goes-about ?x))
(:derived (any-wiper) (exists (?w - wiper) (pickable ?w)))

(:derived (water-for ?x)
  (or (and (pickable ?x) (holds agent ?x) (running-tap-near))
      (and (not (goes-to-the-tap ?x)) (exists (?t - tap) (state ?t on)))
      (running-tap-near)
      (exists (?s - sink ?t - tap ?r) (and (inside ?x ?s) (room ?s ?r) (room ?t ?r) (state ?t on)))))

(:action wash
  :words "wash ?x"
  :duration 20
  :parameters (?x - thing)
  :precondition (and (water-for ?x) (at-hand ?x))
  :effect (and (state ?x clean) (not (state ?x dirty))))

(:action rinse :like wash :words "rinse ?x" :duration 10 :cost 1.1)
(:action scrub :like wash :words "scrub ?x" :duration 30 :cost 1.1)

(:derived (wiper-in-hand)
  (or (exists (?w - wiper) (holds agent ?w))
      (and (not (any-wiper)) (exists (?w) (and (can ?w grabbable) (holds agent ?w))))))

(:action wipe
  :words "wipe ?x"
  :duration 15
  :parameters (?x - thing)
  :precondition (and (wiper-in-hand) (at-hand ?x))
  :usually (and (not (goes-to-the-tap ?x)) (any-wiper))
  :effect (and (state ?x clean) (not (state ?x dirty))))

; --- What appliances do. The simulator has no such states, so the agent keeps them as notes.
; A plan treats each effect as instant, and the executor waits for the time given in kb/times.

(:derived (heats ?o) (or (is ?o heater) (affords ?o heat)))
(:derived (chills ?f) (affords ?f cool))
(:derived (runs-with ?o ?x) (and (inside ?x ?o) (state ?o on) (not (state ?o open))))
(:derived (on-a-lit-stove ?x) (exists (?s - stove) (and (on ?x ?s) (state ?s on))))

(:derived (heated ?x)
  (or (exists (?o) (and (affords ?o heat) (runs-with ?o ?x)))
      (exists (?p - pan) (and (or (on ?x ?p) (inside ?x ?p)) (on-a-lit-stove ?p)))
      (and (is ?x pan) (on-a-lit-stove ?x))
      (exists (?o - heater) (runs-with ?o ?x))))

(:event warms
  :words "?x gets hot"
  :parameters (?x - thing)
  :precondition (heated ?x)
  :effect (state ?x hot))

(:event cooks
  :words "?x cooks"
  :parameters (?x - thing)
  :precondition (heated ?x)
  :effect (state ?x cooked))

(:derived (chilled ?x) (exists (?f) (and (affords ?f cool) (inside ?x ?f) (not (state ?f open)))))

(:event cools
  :words "?x gets cold"
  :parameters (?x - thing)
  :precondition (chilled ?x)
  :effect (state ?x cold))

(:derived (laundered ?x)
  (or (and (can ?x clothes) (exists (?m - washingmachine) (runs-with ?m ?x)))
      (and (is ?x kitchenware) (exists (?m - dishwasher) (runs-with ?m ?x)))))

(:event washes
  :words "?x gets washed"
  :parameters (?x - thing)
  :precondition (laundered ?x)
  :effect (state ?x washed))

; --- Eating. Raw fish and meat must be cooked first, and the stove is best turned off.

(:derived (safe ?x) (or (not (is ?x raw_food)) (state ?x cooked)))

(:derived (edible ?x)
  (or (can ?x eatable) (exists (?food) (and (on ?food ?x) (can ?food eatable) (safe ?food)))))

(:action eat
  :words "eat ?x"
  :duration 120
  :parameters (?x)
  :precondition (and (edible ?x) (safe ?x) (at-hand ?x)
                     (imply (and (can ?x eatable) (pickable ?x)) (holds agent ?x)))
  :usually (not (exists (?s) (lit ?s))))

(:derived (blade-in-hand) (exists (?k - knife) (holds agent ?k)))

(:action cut
  :words "cut ?x"
  :duration 30
  :parameters (?x)
  :precondition (and (can ?x eatable) (can ?x cuttable) (blade-in-hand) (at-hand ?x) (free-hand)))

(:derived (sipped ?x) (or (can ?x drinkable) (can ?x recipient)))

(:action drink
  :words "drink from ?x"
  :duration 15
  :parameters (?x)
  :precondition (and (sipped ?x) (holds agent ?x)))

(:derived (squeezable ?x)
  (or (can ?x clothes) (type ?x cleaning_solution) (type ?x tooth_paste) (type ?x shampoo)
      (type ?x food_peanut_butter) (type ?x dish_soap) (type ?x soap) (type ?x towel)
      (type ?x rag) (type ?x paper) (type ?x sponge) (type ?x food_lemon) (type ?x check)))

(:action squeeze
  :words "squeeze ?x"
  :parameters (?x)
  :precondition (and (squeezable ?x) (at-hand ?x) (free-hand)))

; --- Looking and touching. A look costs a little more, so that a goal which would take either
; is met by the other action.

(:action lookat
  :words "look at ?x"
  :duration 1
  :parameters (?x)
  :precondition (facing agent ?x)
  :cost 1.1)

(:action pointat :like lookat :words "point at ?x" :cost 1.2)

(:action watch
  :words "watch ?x"
  :parameters (?x)
  :precondition (and (can ?x lookable) (facing agent ?x) (or (here ?x) (holds agent ?x))))

(:action read
  :words "read ?x"
  :parameters (?x)
  :precondition (and (can ?x readable) (holds agent ?x)))

(:derived (typed-on ?x) (or (can ?x has_switch) (type ?x keyboard)))

(:action type
  :words "type on ?x"
  :parameters (?x)
  :precondition (and (typed-on ?x) (at-hand ?x)))

(:action touch
  :words "touch ?x"
  :parameters (?x - thing)
  :precondition (and (near ?x) (not (shut ?x))))

(:derived (movable ?x) (or (can ?x movable) (type ?x button) (type ?x chair) (type ?x curtain)))

(:action push :like touch :words "push ?x" :precondition (free-hand))
(:action pull :like push :words "pull ?x" :precondition (movable ?x))
(:action move :like pull :words "move ?x")

(:action greet
  :words "greet ?x"
  :parameters (?x)
  :precondition (and (can ?x person) (near ?x)))

(:derived (abed) (or (state agent lying) (state agent sitting)))

(:action sleep :words "go to sleep" :precondition (abed))
(:action wakeup :words "wake up" :precondition (abed))
