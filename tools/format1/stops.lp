% Planning in stops. A stop is a walk and all that is done there: a fixed row of slots, each of
% which takes at most one action. Any slot may stay empty, so every plan fits in enough stops.

#program base.

unfit(A) :- requires(A,X,P), not can(X,P).
usable(A) :- action(A), not unfit(A), not banned(A).
fits(A,S) :- usable(A), deed(A,V,_), slot(V,S).
used(S) :- fits(_,S).
point(0,0).

% Instants are numbered 100 a stop. Slots that no action fits cost nothing.
before(S,R) :- used(S), R = #max { Q : used(Q), Q < S; 0 }.
last(S) :- S = #max { Q : used(Q); 0 }.

#program step(t).

previous(t,100*t+R,100*t+S) :- before(S,R), R > 0.
previous(t,0,100*t+S) :- before(S,0), t = 1.
previous(t,100*(t-1)+L,100*t+S) :- before(S,0), last(L), t > 1.
point(t,T) :- previous(t,_,T).

{ occurs(A,100*t+S) : fits(A,S) } 1 :- used(S).
:- previous(t,P,T), occurs(A,T), needs(A,C), not h(C,P).
:- never(_,C), previous(t,P,T), h(C,T), not h(C,P).

% Fewest actions first, then the fewest things frowned on.
#heuristic occurs(A,T) : point(t,T), fits(A,T\100). [1,false]
:~ point(t,T), occurs(A,T). [1@2,T]
:~ frown(A,C), previous(t,P,T), occurs(A,T), h(C,P). [1@1,C,T]

#program check(t).

#external query(t).
end(t,100*t+L) :- last(L), L > 0, t > 0.
end(t,0) :- last(L), L*t = 0.
:- query(t), end(t,T), due(C), not h(C,T).

#show occurs/2.
#show made/2.
#show lost/2.
#show made(F,T) : lasting(F), point(t,T), h(F,T).
