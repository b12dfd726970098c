% Doors, switches and plugs, and the habits that go with them.

slot(plugin,4). slot(switchoff,5). slot(open,6). slot(close,13). slot(switchon,14).
slot(plugout,18).

% --- Opening

can(X,openable) :- can(X,can_open).
can(X,openable) :- type(X,(desk;window)).

action(do(open,X)) :- can(X,openable).
requires(do(open,X),X,openable) :- action(do(open,X)).
handles(do(open,X),X) :- action(do(open,X)).
one_handed(do(open,X)) :- action(do(open,X)).
needs(do(open,X),state(X,closed)) :- action(do(open,X)).
needs(do(open,X),no(state(X,on))) :- action(do(open,X)), fluent(state(X,on)).
gives(do(open,X),(state(X,open);opened(X))) :- action(do(open,X)).
gives(do(open,X),searched(X)) :- place(X), action(do(open,X)).
takes(do(open,X),state(X,closed)) :- action(do(open,X)).

action(do(close,X)) :- can(X,openable).
requires(do(close,X),X,openable) :- action(do(close,X)).
handles(do(close,X),X) :- action(do(close,X)).
needs(do(close,X),state(X,open)) :- action(do(close,X)).
gives(do(close,X),state(X,closed)) :- action(do(close,X)).
takes(do(close,X),(state(X,open);opened(X))) :- action(do(close,X)).

% --- Switching

action(do(switchon,X)) :- can(X,has_switch).
requires(do(switchon,X),X,has_switch) :- action(do(switchon,X)).
handles(do(switchon,X),X) :- action(do(switchon,X)).
needs(do(switchon,X),state(X,off)) :- action(do(switchon,X)).
needs(do(switchon,X),no(state(X,plugged_out))) :- action(do(switchon,X)), fluent(state(X,plugged_out)).
needs(do(switchon,X),no(state(X,open))) :- is(X,loadable), action(do(switchon,X)), not -shut_to_run(X).
-shut_to_run(X) :- wish(X,open;X,no(closed)).
-shut_to_run(X) :- is(X,loadable), not can(X,can_open).
gives(do(switchon,X),state(X,on)) :- action(do(switchon,X)).
gives(do(switchon,X),lit(X)) :- action(do(switchon,X)), is(X,attended).
takes(do(switchon,X),(state(X,off);paused(X))) :- action(do(switchon,X)).

action(do(switchoff,X)) :- can(X,has_switch).
requires(do(switchoff,X),X,has_switch) :- action(do(switchoff,X)).
handles(do(switchoff,X),X) :- action(do(switchoff,X)).
needs(do(switchoff,X),state(X,on)) :- action(do(switchoff,X)).
gives(do(switchoff,X),state(X,off)) :- action(do(switchoff,X)).
gives(do(switchoff,X),paused(X)) :- action(do(switchoff,X)), is(X,fridge).
takes(do(switchoff,X),(state(X,on);lit(X))) :- action(do(switchoff,X)).

% Nobody loads what is running, or wanders off from a lit stove.
frown(A,state(X,on)) :- is(X,loadable), lets_go(A,_).
frown(A,lit(X)) :- is(X,attended), walk(A,_).

% --- Plugs

action(do(plugin,X)) :- init(state(X,plugged_out)), thing(X).
action(do(plugin,X)) :- option(_,state(X,plugged_in)), proving.
action(do(plugin,X)) :- option(_,(state(X,plugged_out);did(plugout,X))).
requires(do(plugin,X),X,has_plug) :- action(do(plugin,X)).
handles(do(plugin,X),X) :- action(do(plugin,X)).
one_handed(do(plugin,X)) :- action(do(plugin,X)).
needs(do(plugin,X),state(X,plugged_out)) :- action(do(plugin,X)).
gives(do(plugin,X),state(X,plugged_in)) :- action(do(plugin,X)).
takes(do(plugin,X),state(X,plugged_out)) :- action(do(plugin,X)).

action(do(plugout,X)) :- option(_,(state(X,plugged_out);did(plugin,X))).
action(do(plugout,X)) :- option(N,state(X,plugged_in)), negated(N).
requires(do(plugout,X),X,has_plug) :- action(do(plugout,X)).
handles(do(plugout,X),X) :- action(do(plugout,X)).
one_handed(do(plugout,X)) :- action(do(plugout,X)).
needs(do(plugout,X),state(X,plugged_in)) :- action(do(plugout,X)).
gives(do(plugout,X),state(X,plugged_out)) :- action(do(plugout,X)).
takes(do(plugout,X),state(X,plugged_in)) :- action(do(plugout,X)).

% --- Habits. Each holds unless the goal says otherwise, or the thing is about to be used again.

habit(no(opened(X))) :- can(X,openable), not -restored(X,closed).
habit(no(lit(X))) :- is(X,attended), not -restored(X,off).
habit(no(paused(X))) :- is(X,fridge), not -restored(X,on).
-restored(X,closed) :- is(X,door).
-restored(X,closed) :- wish(X,open;X,no(closed)).
-restored(X,off) :- wish(X,on;X,no(off)).
-restored(X,on) :- wish(X,off;X,no(on)).
-restored(X,(closed;off;on)) :- later(X).
