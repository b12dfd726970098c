% Washing, cooking, and the actions that change nothing in the simulator.

slot((wash;rinse;scrub;wipe;squeeze;cut),15).
slot((lookat;pointat;watch;touch;push;pull;move;type;read;drink;eat;greet;sleep;wakeup),18).

% --- Washing needs running water. What can't be carried to it is wiped, given a cloth.

action(do(wash,X)) :- option(_,(state(X,clean);state(X,dirty))), washable(X).
action(do(wipe,X)) :- option(_,(state(X,clean);state(X,dirty))), not washable(X).
washable(X) :- can(X,(grabbable;body_part)).
washable(X) :- thing(X), not is(_,wiper).

washing(do(wash,X),X) :- action(do(wash,X)).
washing(do(rinse,X),X) :- action(do(rinse,X)).
washing(do(scrub,X),X) :- action(do(scrub,X)).
needs(A,water_for(X)) :- washing(A,X).
means(water_for(X),both(state(T,on),near(T))) :- washing(_,X), is(T,tap).
means(water_for(X),both(state(T,on),inside(X,S))) :- washing(_,X), may(inside(X,S)), drains(T,S).
means(water_for(X),state(T,on)) :- washing(_,X), is(T,tap), not can(X,grabbable), not can(X,body_part).
drains(T,S) :- is(T,tap), is(S,sink), stands(T,R), stands(S,R).

needs(do(wipe,X),wiper(X)) :- action(do(wipe,X)).
means(wiper(X),holds(agent,Y)) :- action(do(wipe,X)), is(Y,wiper).
means(wiper(X),holds(agent,Y)) :- action(do(wipe,X)), can(Y,grabbable), not is(_,wiper).

cleaning(A,X) :- washing(A,X).
cleaning(do(wipe,X),X) :- action(do(wipe,X)).
handles(A,X) :- cleaning(A,X).
gives(A,state(X,clean)) :- cleaning(A,X).
takes(A,state(X,dirty)) :- cleaning(A,X).

% --- Heat and cold. The simulator has no such states: they last from the moment they are earned.

treated(X,cooked) :- action(do(eat,X)), -safe(X).
treated(X,cooked) :- action(do(eat,D)), init(on(X,D)), -safe(X).
treated(X,cooked) :- option(_,state(X,cooked)).
treated(X,hot) :- option(_,state(X,hot)).
treated(X,cold) :- option(_,state(X,cold)).
lasting(state(X,S)) :- treated(X,S).
means(state(X,S),heated(X)) :- treated(X,S), S != cold.
means(state(X,cold),both(inside(X,F),state(F,closed))) :- treated(X,cold), is(F,fridge).
means(heated(X),both(both(on(X,P),on(P,S)),state(S,on))) :- treated(X,_), is(P,pan), is(S,stove).
means(heated(X),both(both(inside(X,P),on(P,S)),state(S,on))) :- treated(X,_), is(P,pan), is(S,stove).
means(heated(X),both(on(X,S),state(S,on))) :- treated(X,_), is(X,pan), is(S,stove).
means(heated(X),both(inside(X,O),both(state(O,on),no(state(O,open))))) :- treated(X,_), is(O,heater).
aim(on(X,P)) :- treated(X,cooked), is(P,pan).
aim(on(P,S)) :- treated(_,cooked), is(P,pan), is(S,stove).
aim(inside(X,O)) :- treated(X,(cooked;hot)), is(O,microwave).
aim(inside(X,O)) :- treated(X,hot), is(O,heater), not is(_,microwave).
aim(inside(X,F)) :- treated(X,cold), is(F,fridge).
takes(do(putin,X,F),state(X,hot)) :- action(do(putin,X,F)), is(F,fridge).
takes(do(putin,X,O),state(X,cold)) :- action(do(putin,X,O)), is(O,heater).

% --- Food is safe as it is, but for raw fish and meat.

safe(X) :- can(X,eatable), not -safe(X).
-safe(X) :- is(X,raw_food).
handles(do(eat,X),X) :- action(do(eat,X)).
requires(do(eat,X),X,eatable) :- action(do(eat,X)), not dish(X).
dish(X) :- may(on(Y,X)), can(Y,eatable), not can(X,eatable).
needs(do(eat,X),served(X)) :- action(do(eat,X)), dish(X).
means(served(X),on(Y,X)) :- may(on(Y,X)), safe(Y).
means(served(X),both(on(Y,X),state(Y,cooked))) :- may(on(Y,X)), can(Y,eatable), -safe(Y).
needs(do(eat,X),state(X,cooked)) :- action(do(eat,X)), -safe(X).
needs(do(eat,X),holds(agent,X)) :- action(do(eat,X)), can(X,grabbable), not dish(X).
frown(do((eat;grab),X),lit(S)) :- action(do(eat,X)), is(S,attended).

requires(do(cut,X),X,(eatable;cuttable)) :- action(do(cut,X)).
handles(do(cut,X),X) :- action(do(cut,X)).
one_handed(do(cut,X)) :- action(do(cut,X)).
needs(do(cut,X),blade) :- action(do(cut,X)).
means(blade,holds(agent,K)) :- is(K,knife).

can(X,sipped) :- can(X,(drinkable;recipient)).
requires(do(drink,X),X,sipped) :- action(do(drink,X)).
needs(do(drink,X),holds(agent,X)) :- action(do(drink,X)).

can(X,squeezable) :- can(X,clothes).
can(X,squeezable) :- type(X,(cleaning_solution;tooth_paste;shampoo;food_peanut_butter;dish_soap)).
can(X,squeezable) :- type(X,(soap;towel;rag;paper;sponge;food_lemon;check)).
requires(do(squeeze,X),X,squeezable) :- action(do(squeeze,X)).
handles(do(squeeze,X),X) :- action(do(squeeze,X)).
one_handed(do(squeeze,X)) :- action(do(squeeze,X)).

% --- Looking and touching

needs(do(lookat,X),facing(agent,X)) :- action(do(lookat,X)).
needs(do(pointat,X),facing(agent,X)) :- action(do(pointat,X)).
requires(do(watch,X),X,lookable) :- action(do(watch,X)).
needs(do(watch,X),facing(agent,X)) :- action(do(watch,X)).
needs(do(watch,X),in_room_with(X)) :- action(do(watch,X)).
means(in_room_with(X),both(room(agent,R),room(X,R))) :- action(do(watch,X)), room(R).
means(in_room_with(X),holds(agent,X)) :- action(do(watch,X)).
% Where the goal would take either, a look is the lesser deed.
frown(do(lookat,X),no(nothing)) :- action(do(lookat,X)).

requires(do(read,X),X,readable) :- action(do(read,X)).
needs(do(read,X),holds(agent,X)) :- action(do(read,X)).

can(X,typed_on) :- can(X,has_switch).
can(X,typed_on) :- type(X,keyboard).
requires(do(type,X),X,typed_on) :- action(do(type,X)).
handles(do(type,X),X) :- action(do(type,X)).

can(X,movable) :- type(X,(button;chair;curtain)).
requires(do(pull,X),X,movable) :- action(do(pull,X)).
requires(do(move,X),X,movable) :- action(do(move,X)).
shifting(do(push,X),X) :- action(do(push,X)).
shifting(do(pull,X),X) :- action(do(pull,X)).
shifting(do(move,X),X) :- action(do(move,X)).
one_handed(A) :- shifting(A,_).
needs(A,(near(X);no(shut(X)))) :- shifting(A,X).
needs(do(touch,X),(near(X);no(shut(X)))) :- action(do(touch,X)).

requires(do(greet,X),X,person) :- action(do(greet,X)).
needs(do(greet,X),near(X)) :- action(do(greet,X)).

needs(do(sleep),seated) :- action(do(sleep)).
needs(do(wakeup),seated) :- action(do(wakeup)).
