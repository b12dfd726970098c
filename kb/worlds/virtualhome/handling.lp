% Picking up and putting down.

slot((putback;putin),(7;8)). slot(grab,(9;10)).
slot((pour;puton;putoff;drop;release;putobjback),12).

can(X,grabbable) :- type(X,(water;child)).

% A proof must also see why an action can't be done.
action(do((grab;open;close;switchon;switchoff),X)) :- proving, thing(X).

% --- Where a thing is worth putting, and where it may come to be

aim(on(X,Y)) :- option(N,on(X,Y)), not negated(N), X != agent.
aim(inside(X,Y)) :- option(N,inside(X,Y)), not negated(N), not room(Y).
aim(on(X,Y)) :- option(N,(close(X,Y);close(Y,X))), not negated(N), X != agent, Y != agent.
aim(on(X,Y)) :- shelf(Y), can(X,grabbable), X != Y.
aim(on(X,Y)) :- asked(putback,X), shelf(Y).
aim(inside(X,Y)) :- asked(putin,X), can(Y,containers), X != Y.
aim(on(X,Y)) :- scripted(do(putback,X,Y)).
aim(inside(X,Y)) :- scripted(do(putin,X,Y)).
may(on(X,Y)) :- init(on(X,Y)).
may(on(X,Y)) :- aim(on(X,Y)).
may(inside(X,Y)) :- init(inside(X,Y)).
may(inside(X,Y)) :- aim(inside(X,Y)).

% --- Hands. The right one fills first.

means(holds(agent,X),holds_rh(agent,X)) :- fluent(holds_rh(agent,X)).
means(holds(agent,X),holds_lh(agent,X)) :- fluent(holds_lh(agent,X)).
means(right_full,holds_rh(agent,X)) :- fluent(holds_rh(agent,X)).
means(left_full,holds_lh(agent,X)) :- fluent(holds_lh(agent,X)).
needs(A,no(both(right_full,left_full))) :- one_handed(A).

action(do(grab,X)) :- can(X,grabbable), not bystander(X).
requires(do(grab,X),X,grabbable) :- action(do(grab,X)).
needs(do(grab,X),(near(X);no(holds(agent,X)))) :- action(do(grab,X)).
needs(do(grab,X),no(shut(X))) :- action(do(grab,X)), may(inside(X,_)).
needs(do(grab,X),no(spent(X))) :- action(do(grab,X)), spendable(X).
one_handed(do(grab,X)) :- action(do(grab,X)).
gives(do(grab,X),holds_rh(agent,X),no(right_full)) :- action(do(grab,X)).
gives(do(grab,X),holds_lh(agent,X),right_full) :- action(do(grab,X)).
gives(do(grab,X),close(agent,X)) :- action(do(grab,X)).
takes(do(grab,X),room(X,R)) :- fluent(room(X,R)), action(do(grab,X)).
means(shut(X),both(inside(X,C),state(C,closed))) :- may(inside(X,C)).

% Whatever was on or in a thing stays behind when it is picked up.
takes(do(grab,X),on(X,Y)) :- may(on(X,Y)), action(do(grab,X)).
takes(do(grab,X),on(Y,X)) :- may(on(Y,X)), action(do(grab,X)).
takes(do(grab,X),inside(X,Y)) :- may(inside(X,Y)), action(do(grab,X)).
takes(do(grab,X),inside(Y,X)) :- may(inside(Y,X)), action(do(grab,X)).
takes(do(grab,X),close(X,Y)) :- option(_,close(X,Y)), Y != agent, action(do(grab,X)).
takes(do(grab,X),close(Y,X)) :- option(_,close(Y,X)), Y != agent, action(do(grab,X)).

% --- Letting go

needs(A,holds(agent,X)) :- lets_go(A,X).
takes(A,holds_rh(agent,X)) :- lets_go(A,X).
takes(A,holds_lh(agent,X)) :- lets_go(A,X).
gives(A,close(agent,X)) :- lets_go(A,X).
gives(A,room(X,R),room(agent,R)) :- room(R), lets_go(A,X).

action(do(putback,X,Y)) :- aim(on(X,Y)), Y != agent, can(X,grabbable).
action(do(putback,X,Y)) :- option(_,on(X,Y)), X != agent, Y != agent.
lets_go(do(putback,X,Y),X) :- action(do(putback,X,Y)).
handles(do(putback,X,Y),Y) :- action(do(putback,X,Y)), not room(Y).
requires(do(putback,X,Y),Y,surfaces) :- action(do(putback,X,Y)), room(Y).
gives(do(putback,X,Y),on(X,Y)) :- action(do(putback,X,Y)).
gives(do(putback,X,Y),close(X,Y)) :- action(do(putback,X,Y)), option(_,close(X,Y)).
gives(do(putback,X,Y),close(Y,X)) :- action(do(putback,X,Y)), option(_,close(Y,X)).

% What can be poured is poured into what takes liquids, and anything else is put in.
action(do(putin,X,Y)) :- aim(inside(X,Y)), X != agent, not poured(X,Y).
lets_go(do(putin,X,Y),X) :- action(do(putin,X,Y)).
handles(do(putin,X,Y),Y) :- action(do(putin,X,Y)).
needs(do(putin,X,Y),state(Y,open)) :- action(do(putin,X,Y)), can(Y,can_open).
gives(do(putin,X,Y),inside(X,Y)) :- action(do(putin,X,Y)).

poured(X,Y) :- aim(inside(X,Y)), type(X,water), can(X,pourable), can(Y,recipient).
can(X,pourable) :- can(X,drinkable).
can(X,recipient) :- type(X,(hands_both;sponge;face)).
action(do(pour,X,Y)) :- poured(X,Y).
action(do(pour,X,Y)) :- asked(pour,X), can(Y,recipient), X != Y.
may(inside(X,Y)) :- action(do(pour,X,Y)).
requires(do(pour,X,Y),X,pourable) :- action(do(pour,X,Y)).
requires(do(pour,X,Y),Y,recipient) :- action(do(pour,X,Y)).
needs(do(pour,X,Y),holds(agent,X)) :- action(do(pour,X,Y)).
handles(do(pour,X,Y),Y) :- action(do(pour,X,Y)).
lets_go(do(pour,X,Y),X) :- action(do(pour,X,Y)), type(X,water).
gives(do(pour,X,Y),inside(X,Y)) :- action(do(pour,X,Y)), type(X,water).
gives(do(pour,X,Y),inside(X,Y)) :- action(do(pour,X,Y)), option(_,inside(X,Y)).

% Nothing is dropped on the floor unless that is asked for, or nothing else has worked.
action(do(drop,X)) :- desperate, can(X,grabbable).
lets_go(do(drop,X),X) :- action(do(drop,X)).
lets_go(do(release,X),X) :- action(do(release,X)).
frown(do(drop,X),no(nothing)) :- action(do(drop,X)).

origin(X,on(X,Y),Y) :- action(do(putobjback,X)), init(on(X,Y)).
origin(X,inside(X,Y),Y) :- action(do(putobjback,X)), init(inside(X,Y)), not init(on(X,_)).
lets_go(do(putobjback,X),X) :- action(do(putobjback,X)).
needs(do(putobjback,X),near(Y)) :- origin(X,_,Y).
needs(do(putobjback,X),state(Y,open)) :- origin(X,inside(X,Y),Y), can(Y,can_open).
gives(do(putobjback,X),F) :- origin(X,F,_), 1 = #count { Y : origin(X,_,Y) }.

% --- Clothes

action(do(puton,X)) :- option(N,on(X,agent)), not negated(N).
action(do(puton,X)) :- asked(putoff,X).
requires(do(puton,X),X,clothes) :- action(do(puton,X)).
lets_go(do(puton,X),X) :- action(do(puton,X)).
gives(do(puton,X),on(X,agent)) :- action(do(puton,X)).
action(do(putoff,X)) :- init(on(X,agent)), can(X,clothes).
requires(do(putoff,X),X,clothes) :- action(do(putoff,X)).
needs(do(putoff,X),on(X,agent)) :- action(do(putoff,X)).
takes(do(putoff,X),on(X,agent)) :- action(do(putoff,X)).

% The simulator won't grab again what was put on, or water that was poured.
spendable(X) :- action(do(puton,X)).
spendable(X) :- action(do(pour,X,_)), type(X,water).
spendable(X) :- init(spent(X)).
gives(do(puton,X),spent(X)) :- action(do(puton,X)).
gives(do(pour,X,Y),spent(X)) :- action(do(pour,X,Y)), type(X,water).

% What was picked up only to be out of the way is put down again.
habit(no(holds(agent,X))) :- clutter(X), shelf(_).

% --- Nothing goes inside itself

encloses(Y,X) :- aim(inside(X,Y)).
encloses(Z,X) :- encloses(Y,X), may(inside(Y,Z)).
means(within(X,Y),inside(X,Y)) :- encloses(X,X), encloses(Y,X).
means(within(X,Z),both(within(X,Y),inside(Y,Z))) :- encloses(X,X), encloses(Y,X), may(inside(Y,Z)).
never("nothing can be inside itself",within(X,X)) :- encloses(X,X).
