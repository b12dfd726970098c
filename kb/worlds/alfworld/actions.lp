% ALFWorld: one room of receptacles, and one hand.

slot(go,1). slot(examine,2). slot(open,3). slot(take,(4;7)). slot(use,5).
slot((heat;cool;clean),5). slot(put,6). slot(close,8).

receptacle(R) :- category(R,receptacle).
portable(X) :- thing(X), not receptacle(X), not -can(X,portable).
can(X,portable) :- portable(X).
may(inside(X,R)) :- init(inside(X,R)).
may(inside(X,R)) :- assumed(X,R).
may(inside(X,R)) :- action(do(put,X,R)).

% --- Going and looking. What normally has a door is taken to be closed until it is seen into.

means(shut(R),state(R,closed)) :- receptacle(R).
means(shut(R),no(searched(R))) :- can(R,closable), not init(state(R,open)).

action(do(go,R)) :- receptacle(R).
needs(do(go,R),no(close(agent,R))) :- action(do(go,R)).
takes(do(go,R),close(agent,S)) :- action(do(go,R)), fluent(close(agent,S)).
gives(do(go,R),close(agent,R)) :- action(do(go,R)).
gives(do(go,R),close(agent,S)) :- action(do(go,R)), beside(R,S).
gives(do(go,R),searched(R),no(shut(R))) :- action(do(go,R)).
gives(do(go,R),close(agent,X),inside(X,R)) :- option(_,close(agent,X)), may(inside(X,R)).

action(do(examine,R)) :- receptacle(R), init(close(agent,R)), not init(searched(R)).
needs(do(examine,R),(close(agent,R);no(state(R,closed)))) :- action(do(examine,R)).
gives(do(examine,R),searched(R)) :- action(do(examine,R)).
frown(do(examine,R),no(nothing)) :- action(do(examine,R)), can(R,closable).

action(do(open,R)) :- receptacle(R), can(R,closable).
action(do(open,R)) :- init(state(R,closed)).
needs(do(open,R),(close(agent,R);shut(R))) :- action(do(open,R)).
gives(do(open,R),(state(R,open);searched(R))) :- action(do(open,R)).
takes(do(open,R),state(R,closed)) :- action(do(open,R)).

action(do(close,R)) :- option(_,state(R,closed)).
needs(do(close,R),(close(agent,R);state(R,open))) :- action(do(close,R)).
gives(do(close,R),state(R,closed)) :- action(do(close,R)).
takes(do(close,R),state(R,open)) :- action(do(close,R)).

% --- Taking and putting

means(holds(agent,X),holds_rh(agent,X)) :- fluent(holds_rh(agent,X)).
means(right_full,holds_rh(agent,X)) :- fluent(holds_rh(agent,X)).
means(on(X,R),inside(X,R)) :- option(_,on(X,R)).

action(do(take,X,R)) :- may(inside(X,R)).
requires(do(take,X,R),X,portable) :- action(do(take,X,R)).
needs(do(take,X,R),(close(agent,R);inside(X,R);searched(R);no(shut(R));no(right_full))) :-
    action(do(take,X,R)).
gives(do(take,X,R),holds_rh(agent,X)) :- action(do(take,X,R)).
takes(do(take,X,R),inside(X,S)) :- action(do(take,X,R)), may(inside(X,S)).

action(do(put,X,R)) :- option(_,(inside(X,R);on(X,R))), receptacle(R).
action(do(put,X,R)) :- shelf(R), portable(X).
needs(do(put,X,R),(close(agent,R);holds(agent,X);no(shut(R)))) :- action(do(put,X,R)).
gives(do(put,X,R),inside(X,R)) :- action(do(put,X,R)).
takes(do(put,X,R),holds_rh(agent,X)) :- action(do(put,X,R)).

% --- Treating. The knowledge graph says what affords it; the appliance may stay closed.

leaves(heat,hot;cool,cold;clean,clean).
treatment(do(V,X,R),X,R,S) :- option(_,state(X,S)), leaves(V,S), affords(R,V), receptacle(R).
action(A) :- treatment(A,_,_,_).
needs(A,(close(agent,R);holds(agent,X))) :- treatment(A,X,R,_).
gives(A,state(X,S)) :- treatment(A,X,_,S).
takes(A,state(X,cold)) :- treatment(A,X,_,hot).
takes(A,state(X,hot)) :- treatment(A,X,_,cold).

action(do(use,X)) :- option(_,state(X,on)).
requires(do(use,X),X,has_switch) :- action(do(use,X)).
can(X,has_switch) :- is(X,lamp).
-can(X,portable) :- is(X,lamp).
needs(do(use,X),(at_hand(X);no(state(X,on)))) :- action(do(use,X)).
means(at_hand(X),both(both(close(agent,R),searched(R)),inside(X,R))) :- may(inside(X,R)).
gives(do(use,X),(state(X,on);close(agent,X))) :- action(do(use,X)).

invariant("the agent has only one hand",armful).
quota(armful,2).
means(armful,holds_rh(agent,X)) :- fluent(holds_rh(agent,X)).
