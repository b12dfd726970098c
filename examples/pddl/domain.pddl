; A robot with one tray place carries things between rooms. It can't go through a closed door.
(define (domain errands)
  (:requirements :adl)
  (:types room door item)
  (:predicates (robot-in ?r - room) (in ?i - item ?r - room) (carries ?i - item)
               (joins ?d - door ?a ?b - room) (closed ?d - door))

  (:action open
    :parameters (?d - door ?here ?there - room)
    :precondition (and (robot-in ?here) (closed ?d)
                       (or (joins ?d ?here ?there) (joins ?d ?there ?here))
                       (not (exists (?i - item) (carries ?i))))
    :effect (not (closed ?d)))

  (:action go
    :parameters (?d - door ?from ?to - room)
    :precondition (and (robot-in ?from) (not (closed ?d))
                       (or (joins ?d ?from ?to) (joins ?d ?to ?from)))
    :effect (and (not (robot-in ?from)) (robot-in ?to)))

  (:action take
    :parameters (?i - item ?r - room)
    :precondition (and (robot-in ?r) (in ?i ?r) (not (exists (?j - item) (carries ?j))))
    :effect (and (not (in ?i ?r)) (carries ?i)))

  (:action leave
    :parameters (?i - item ?r - room)
    :precondition (and (robot-in ?r) (carries ?i))
    :effect (and (not (carries ?i)) (in ?i ?r))))
