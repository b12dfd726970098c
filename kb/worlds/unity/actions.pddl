; Where Unity is stricter than the Evolving Graph, by its ScriptExecution.cs.

; Opening, closing and switching need a free hand, and don't work on a thing that is held.
(:action open :like open :precondition (not (holds agent ?x)))
(:action close :like close :precondition (and (free-hand) (not (holds agent ?x))))
(:action switchon :like switchon :precondition (and (free-hand) (not (holds agent ?x))))
(:action switchoff :like switchoff :precondition (and (free-hand) (not (holds agent ?x))))
(:action touch :like touch :precondition (free-hand))

; Unity treats turning as watching. A seated character sees only what its seat faces.
(:derived (ahead ?x) (or (not (seated)) (exists (?s) (and (on agent ?s) (facing ?s ?x)))))

(:action turnto :like turnto :precondition (and (here ?x) (ahead ?x)))
(:action sit :like sit :effect (forall (?y) (not (facing agent ?y))))
