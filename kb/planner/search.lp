% What has not been seen is assumed to be at a place where it could be, until that is looked at.
% The reasoner supposes each such place in turn, and plans as if the thing were there.

assumed(X,P) :- sought(X), place(P), not -assumed(X,P).
-assumed(X,P) :- sought(X), init(searched(P)).
1 { suppose(P) : assumed(X,P) } 1 :- sought(X).

fluent(inside(X,P)) :- assumed(X,P).
h(inside(X,P),0) :- assumed(X,P), suppose(P).
h(supposed(P),0) :- suppose(P).
fluent(supposed(P)) :- assumed(_,P).

means(found,both(supposed(P),searched(P))) :- assumed(_,P).
due(found) :- sought(_).

% Other unseen things are taken to be at their likeliest place, which must wait its turn.
never("one assumption is tested at a time",both(searched(P),no(found))) :- guessed(P).
