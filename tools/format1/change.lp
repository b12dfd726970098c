% How actions change any world. A world's rules say, of each action do(Verb, Thing...):
%   action(A)            it is worth considering
%   requires(A,X,P)      X must have the attribute P, which no action changes
%   needs(A,C)           the condition C must hold just before
%   gives(A,F), takes(A,F)   it makes the fluent F true, or false; with a third argument, only if
%                        that condition held. Where both apply, giving wins.
% A condition is a fluent, no(C), both(C,D), did(Verb,X) for the instant of an action, or a name
% that holds when any D in means(C,D) does: or at least N of them, given quota(C,N).
% The file beside this one supplies point(t,T), the instants of part t, and previous(t,P,T).

#program base.

deed(do(V),V,agent) :- action(do(V)).
deed(do(V,X),V,X) :- action(do(V,X)).
deed(do(V,X,Y),V,X) :- action(do(V,X,Y)).

fluent(F) :- init(F).
fluent(F) :- lasting(F).
fluent(F) :- gives(A,F), usable(A).
fluent(F) :- gives(A,F,_), usable(A).

condition(C) :- needs(A,C), usable(A).
condition(C) :- gives(A,_,C), usable(A).
condition(C) :- takes(A,_,C), usable(A).
condition(C) :- checked(C).
condition(C) :- condition(no(C)).
condition(C;D) :- condition(both(C,D)).
condition(D) :- condition(C), means(C,D).

h(F,0) :- init(F).

#program step(t).

made(F,T) :- previous(t,_,T), occurs(A,T), gives(A,F).
made(F,T) :- previous(t,P,T), occurs(A,T), gives(A,F,C), h(C,P).
lost(F,T) :- previous(t,_,T), occurs(A,T), takes(A,F).
lost(F,T) :- previous(t,P,T), occurs(A,T), takes(A,F,C), h(C,P).

h(F,T) :- previous(t,_,T), made(F,T).
h(F,T) :- previous(t,P,T), fluent(F), h(F,P), not lost(F,T).
h(did(V,X),T) :- condition(did(V,X)), previous(t,_,T), deed(A,V,X), occurs(A,T).

#program check(t).

h(no(C),T) :- point(t,T), condition(no(C)), not h(C,T).
% In two halves, or the grounder would try each pair of conditions.
halfway(C,D,T) :- point(t,T), condition(both(C,D)), h(C,T).
h(both(C,D),T) :- point(t,T), halfway(C,D,T), h(D,T).
h(C,T) :- point(t,T), condition(C), means(C,D), not quota(C,_), h(D,T).
h(C,T) :- point(t,T), condition(C), quota(C,N), N { h(D,T) : means(C,D) }.
