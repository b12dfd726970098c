; Where Unity is stricter than the Evolving Graph, by its ScriptExecution.cs.

; Whatever is worked takes a free hand, and so can't be what a hand holds.
(:action open :like open :precondition (not (holds agent ?x)))
(:action close :like close :precondition (and (free-hand) (not (holds agent ?x))))
(:action switchon :like switchon :precondition (and (free-hand) (not (holds agent ?x))))
(:action switchoff :like switchoff :precondition (and (free-hand) (not (holds agent ?x))))
(:action touch :like touch :precondition (free-hand))

; To turn is to watch. One who sits can't turn, and sees only what the seat faces.
(:derived (ahead ?x) (or (not (seated)) (exists (?s) (and (on agent ?s) (facing ?s ?x)))))

(:action turnto :like turnto :precondition (and (here ?x) (ahead ?x)))
(:action sit :like sit :effect (forall (?y) (not (facing agent ?y))))
