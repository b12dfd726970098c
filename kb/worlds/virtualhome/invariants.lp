% What no state can be. Only proofs read these: the actions keep them of themselves.

opposite(on,off;open,closed;clean,dirty;plugged_in,plugged_out;sitting,lying;hot,cold).
invariant("nothing is in two opposite states",both(state(X,S),state(X,T))) :-
    opposite(S,T), option(_,state(X,S)), option(_,state(X,T)).
invariant("a thing is in one state or its opposite",both(no(state(X,S)),no(state(X,T)))) :-
    opposite(S,T), S != sitting, S != hot, option(_,state(X,S)), option(_,state(X,T)).

invariant("the agent has only two hands",armful).
quota(armful,3).
means(armful,holds(agent,X)) :- option(_,(holds(agent,X);holds_rh(agent,X);holds_lh(agent,X))).
invariant("a hand holds one thing",(handful(right);handful(left))).
quota((handful(right);handful(left)),2).
means(handful(right),holds_rh(agent,X)) :- fluent(holds_rh(agent,X)).
means(handful(left),holds_lh(agent,X)) :- fluent(holds_lh(agent,X)).

% Scenes may start a thing on several others, but once it is moved it has one place.
place_of(X,on(X,Y)) :- option(_,on(X,Y)).
place_of(X,inside(X,Y)) :- option(_,inside(X,Y)), not room(Y).
place_of(X,(holds_rh(agent,X);holds_lh(agent,X))) :-
    option(_,(holds(agent,X);holds_rh(agent,X);holds_lh(agent,X))).
invariant("a thing is in one place at a time",both(F,G)) :- place_of(X,F), place_of(X,G), F < G.
invariant("a thing is in one room at a time",both(inside(X,R),inside(X,S))) :-
    option(_,inside(X,R)), option(_,inside(X,S)), room(R), room(S), R < S.
invariant("the agent is on a seat only when sitting or lying",both(on(agent,S),no(seated))) :-
    option(_,on(agent,S)).

% A scene may leave a door, a switch or a plug in neither position, and then nothing can move it.
jammed(X,hinged,closed) :- can(X,can_open), proving, not init(state(X,open)), not init(state(X,closed)).
jammed(X,wired,off) :- can(X,has_switch), proving, not init(state(X,on)), not init(state(X,off)).
jammed(X,corded,(plugged_in;plugged_out)) :-
    can(X,has_plug), proving, not init(state(X,plugged_in)), not init(state(X,plugged_out)).
offer(can(X,P),1) :- jammed(X,P,_).
reach(state(X,S)) :- jammed(X,P,S), granted(can(X,P)).
