% Getting about: walking, doors, seats, and what is within reach.

% --- Walking

slot(standup,1). slot((walk;run),2). slot(find,3). slot((sit;lie),16). slot(turnto,17).

action(do(walk,X)) :- thing(X), not can(X,body_part).
walk(do(walk,X),X) :- action(do(walk,X)).
walk(do(run,X),X) :- action(do(run,X)).
requires(A,X,located) :- nowhere(X), walk(A,X).
needs(A,no(seated)) :- action(do(standup)), walk(A,_).
takes(A,close(agent,Y)) :- walk(A,_), fluent(close(agent,Y)).
takes(A,facing(agent,Y)) :- walk(A,_), fluent(facing(agent,Y)).
gives(A,close(agent,X)) :- walk(A,X), not room(X).
gives(A,close(agent,Y),on(X,Y)) :- walk(A,X), may(on(X,Y)), Y != agent.
gives(A,close(agent,Y),inside(X,Y)) :- walk(A,X), may(inside(X,Y)).
gives(A,close(agent,Y),inside(Y,X)) :- walk(A,X), may(inside(Y,X)), can(X,can_open).
gives(A,close(agent,Y)) :- can(Y,body_part), walk(A,X), not room(X).
gives(A,close(agent,Y),holds(agent,Y)) :- option(_,close(agent,Y)), walk(A,_).
takes(A,inside(Y,X),holds(agent,X)) :- may(inside(Y,X)), can(X,grabbable), walk(A,_), not proving.

% One walks to the table rather than to the cup on it, and for what is put away, to the cupboard.
frown(do(walk,X),no(nothing)) :- can(X,grabbable).
stored(X,C) :- may(inside(X,C)), can(C,can_open), not init(inside(C,X)).
means(put_away(X),both(inside(X,C),state(C,closed))) :- stored(X,C).

% --- Reach. The simulator counts whatever is near something near; Hearth does not.

needs(A,near(X)) :- handles(A,X).
needs(A,no(put_away(X))) :- stored(X,_), handles(A,X).
means(near(X),close(agent,X)) :- thing(X).
means(near(X),holds(agent,X)) :- can(X,grabbable).
means(near(X),both(close(agent,Y),on(X,Y))) :- may(on(X,Y)), not is(Y,ground).
% A seat and what stands by it are in reach of each other; and so, at a sink, is what is in it.
adjoins(S,X) :- can(S,sittable), init(close(S,X)).
adjoins(X,S) :- can(S,sittable), init(close(X,S)).
adjoins(C,X) :- may(inside(X,C)), not can(C,can_open).
means(near(X),both(close(agent,Y),close(Y,X))) :- adjoins(Y,X).
gives(do(putin,X,C),close(C,X)) :- action(do(putin,X,C)), adjoins(C,X).
takes(do(grab,(X;Y)),close(Y,X)) :- adjoins(Y,X).
% A tap goes with its sink.
means(near(T),close(agent,S)) :- beside(S,T), is(T,tap), is(S,sink).
means(near(S),close(agent,T)) :- beside(T,S), is(T,tap), is(S,sink).

% To find what is out of reach is to walk to it.
needs(do(find,X),no(both(no(near(X)),seated))) :- action(do(find,X)).
takes(do(find,X),close(agent,Y),no(near(X))) :- action(do(find,X)), fluent(close(agent,Y)).
takes(do(find,X),room(agent,R),no(near(X))) :- action(do(find,X)), room(R).
gives(do(find,X),room(agent,R),both(no(near(X)),room(X,R))) :- action(do(find,X)), room(R).
gives(do(find,X),close(agent,Y),both(no(near(X)),on(X,Y))) :- action(do(find,X)), may(on(X,Y)).
gives(do(find,X),close(agent,Y),both(no(near(X)),inside(X,Y))) :-
    action(do(find,X)), may(inside(X,Y)).
gives(do(find,X),close(agent,Y),both(no(near(X)),inside(Y,X))) :-
    action(do(find,X)), may(inside(Y,X)), can(X,can_open).
gives(do(find,X),close(agent,X)) :- action(do(find,X)).
takes(do(find,X),facing(agent,Y)) :- action(do(find,X)), fluent(facing(agent,Y)).

% --- Rooms

takes(A,room(agent,R)) :- walk(A,_), fluent(room(agent,R)).
gives(A,room(agent,R)) :- walk(A,R), room(R).
gives(A,room(agent,R),room(X,R)) :- walk(A,X), room(R).
means(with(X),both(room(agent,R),room(X,R))) :- thing(X), room(R).
means(with(X),room(agent,X)) :- room(X).
means(with(X),near(X)) :- thing(X).
means(inside(X,R),room(X,R)) :- option(_,inside(X,R)), room(R).
means(inside(X,R),both(holds(agent,X),room(agent,R))) :- option(_,inside(X,R)), room(R).
gives(A,searched(R)) :- place(R), room(R), walk(A,R).

% --- Doors. The simulator walks through closed ones; Hearth opens them first.

joined(R,S) :- between(D,R), between(D,S).
joined(R,T) :- joined(R,S), between(D,S), between(D,T).
means(passable(R),room(agent,R)) :- doorway(_), room(R).
means(passable(S),both(passable(R),no(state(D,closed)))) :- between(D,R), between(D,S), R != S.
means(passable(S),both(room(agent,R),both(no(shut_in(R)),no(shut_in(S))))) :-
    doorway(_), room(R), room(S), R != S, not joined(R,S).
% Where a scene doesn't say what a door leads to, it shuts in the room that it stands in.
means(shut_in(R),state(D,closed)) :- doorway(D), not between(D,_), init(room(D,R)).
means(way_to(R),passable(R)) :- doorway(_), room(R).
means(way_to(X),both(room(X,R),passable(R))) :- doorway(_), thing(X), room(R), not doorway(X).
means(way_to(D),passable(R)) :- between(D,R).
needs(A,way_to(X)) :- doorway(_), walk(A,X), not doorway(X).
needs(A,way_to(D)) :- between(D,_), walk(A,D).
% A walk up to a door ends in the door's own room, so from the far side it must then be opened.
gives(A,crossing(D),no(passable(R))) :- doorway(D), walk(A,D), init(room(D,R)).
takes(do(open,D),crossing(D)) :- doorway(D).
needs(A,no(crossing(D))) :- doorway(D), walk(A,_).
habit(no(crossing(D))) :- doorway(D).
% If nothing else will do, a door is closed from whichever side the agent is to go on from.
gives(do(close,D),threshold(D)) :- between(D,_), desperate.
takes(A,threshold(D)) :- fluent(threshold(D)), walk(A,_).
means(passable(R),threshold(D)) :- between(D,R), desperate.

% --- Sitting and lying

means(seated,state(agent,sitting)).
means(seated,state(agent,lying)).

action(do(standup)) :- init(state(agent,(sitting;lying))).
action(do(standup)) :- rest(_,_,_).
needs(do(standup),seated) :- action(do(standup)).
takes(do(standup),state(agent,(sitting;lying))) :- action(do(standup)).
takes(do(standup),on(agent,S)) :- fluent(on(agent,S)).

seat(S) :- option(_,on(agent,S)).
seat(S) :- can(S,(sittable;lieable)).
action(do(sit,S)) :- seat(S), restful(_).
action(do(lie,S)) :- seat(S), restful(lying).
action(do(lie,S)) :- seat(S), restful(_), not can(S,sittable), can(S,lieable).
restful(sitting) :- option(_,(state(agent,sitting);on(agent,_))).
restful(sitting) :- asked((standup;wakeup),_).
restful(lying) :- option(_,state(agent,lying)).
restful(lying) :- asked(sleep,_).

rest(do(sit,S),sit,S) :- action(do(sit,S)).
rest(do(lie,S),lie,S) :- action(do(lie,S)).
requires(do(sit,S),S,sittable) :- action(do(sit,S)).
requires(do(lie,S),S,lieable) :- action(do(lie,S)).
needs(A,(near(S);no(seated);no(crowded(V,S)))) :- rest(A,V,S).
gives(A,on(agent,S)) :- rest(A,_,S).
gives(do(sit,S),state(agent,sitting)) :- action(do(sit,S)).
gives(do(lie,S),state(agent,lying)) :- action(do(lie,S)).
gives(do(sit,S),facing(agent,Y)) :- action(do(sit,S)), init(facing(S,Y)).
needs(do(grab,S),(no(on(agent,S));no(crowded(V,S)))) :- rest(_,V,S), action(do(grab,S)).
frown(do(sit,S),no(nothing)) :- action(do(sit,S)), restful(lying).

% A seat takes one thing, unless it is known to take more.
means(crowded(V,S),on(X,S)) :- rest(_,V,S), may(on(X,S)).
quota(crowded(sit,S),4) :- rest(_,sit,S), type(S,(couch;sofa;bed)).
quota(crowded(sit,S),2) :- rest(_,sit,S), type(S,(loveseat;bench;pianobench)).
quota(crowded(lie,S),3) :- rest(_,lie,S), type(S,bed).
quota(crowded(lie,S),2) :- rest(_,lie,S), type(S,(couch;sofa;loveseat;bathtub)).

% --- Turning

action(do(turnto,X)) :- option(_,facing(agent,X)), X != agent.
action(do(turnto,X)) :- asked((lookat;pointat;watch),X).
needs(do(turnto,X),with(X)) :- action(do(turnto,X)), not nowhere(X), not desperate.
takes(do(turnto,X),facing(agent,Y)) :- action(do(turnto,X)), fluent(facing(agent,Y)).
gives(do(turnto,X),facing(agent,X)) :- action(do(turnto,X)).
