; Robots with batteries take parcels in through a door that one of them must hold.
(define (domain deliveries)
  (:requirements :typing :durative-actions :numeric-fluents :timed-initial-literals)
  (:types robot parcel)
  (:predicates (free ?r - robot) (door-open) (delivered ?p - parcel) (indoors ?p - parcel))
  (:functions (charge ?r - robot) (weight ?p - parcel))

  (:durative-action hold-door
    :parameters (?r - robot)
    :duration (<= ?duration 10)
    :condition (at start (free ?r))
    :effect (and (at start (not (free ?r))) (at start (door-open))
                 (at end (free ?r)) (at end (not (door-open)))))

  (:durative-action carry-in
    :parameters (?r - robot ?p - parcel)
    :duration (= ?duration (* 2 (weight ?p)))
    :condition (and (at start (free ?r)) (at start (delivered ?p))
                    (at start (>= (charge ?r) (weight ?p))) (over all (door-open)))
    :effect (and (at start (not (free ?r))) (at start (decrease (charge ?r) (weight ?p)))
                 (at end (free ?r)) (at end (indoors ?p))))

  (:durative-action recharge
    :parameters (?r - robot)
    :duration (= ?duration (* 3 (- 5 (charge ?r))))
    :condition (at start (free ?r))
    :effect (and (at start (not (free ?r))) (at end (free ?r))
                 (at end (increase (charge ?r) (/ ?duration 3))))))
