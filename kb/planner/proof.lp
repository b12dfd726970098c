% Is there any state that meets the goal? Instant 0 is now, and instant 1 is that state.
% It may hold whatever could be reached if no action undid anything, so no answer is a proof.
% The reasoner switches goals and rules off, and grants facts, to find the smallest reason.

#program base.

usable(A) :- action(A).
point(0,0..1).
rule(Name) :- never(Name,_).
rule(Name) :- invariant(Name,_).
checked(C) :- invariant(_,C).
{ asks(N) } :- goal(N,_).
{ binds(Name) } :- rule(Name).

% What could be otherwise. A missing attribute is the likeliest thing to be at fault.
{ grants }.
offer(can(X,P),1) :- requires(_,X,P), not can(X,P).
offer(C,4) :- condition(C), plain(C), not init(C), not option(_,C).
offer(no(F),4) :- condition(no(F)), init(F), not option(_,F).
{ granted(C) } :- grants, offer(C,_).
:~ granted(C), offer(C,Cost). [Cost,C]

compound(no(C)) :- condition(no(C)).
compound(both(C,D)) :- condition(both(C,D)).
compound(C) :- means(C,_).
plain(C) :- condition(C), not compound(C), not goal(_,C), not goal(_,no(C)), not gives(_,C), not gives(_,C,_).
plain(state(X,S)) :- condition(state(X,S)), not compound(state(X,S)).

% What can be reached.
reach(F) :- init(F).
reach(C) :- granted(C).
reach(can(X,P)) :- can(X,P).
barred(A) :- binds(Name), never(Name,F), gives(A,F), not init(F).
barred(A) :- binds(Name), never(Name,did(V,X)), deed(A,V,X).
barred(A) :- banned(A).
possible(A) :- action(A), not barred(A);
               reach(C) : needs(A,C); reach(can(X,P)) : requires(A,X,P).
reach(F) :- possible(A), gives(A,F).
reach(F) :- possible(A), gives(A,F,C), reach(C).
reach(no(F)) :- possible(A), takes(A,F).
reach(no(F)) :- possible(A), takes(A,F,_).
reach(no(C)) :- condition(no(C)), not init(C), not compound(C).
reach(no(C)) :- lasting(C), not init(C).
reach(no(no(C))) :- condition(no(no(C))), reach(C).
half_reached(C,D) :- condition(both(C,D)), reach(C).
reach(both(C,D)) :- half_reached(C,D), reach(D).
reach(no(both(C,D))) :- condition(both(C,D)), reach(no(C;D)).
enough(C,N) :- quota(C,N).
enough(C,1) :- means(C,_), not quota(C,_).
reach(C) :- enough(C,N), N { reach(D) : means(C,D) }.
reach(no(C)) :- enough(C,N), M = #count { D : means(C,D) }, M-N+1 { reach(no(D)) : means(C,D) }.
reach(no(F)) :- condition(F), not init(F), not compound(F).

% The state.
{ h(F,1) } :- fluent(F), condition(F), reach(F).
h(C,1) :- granted(C), plain(C).
:- init(F), condition(F), not h(F,1), not reach(no(F)).
:- asks(N), goal(N,C), not reach(C).
:- asks(N), goal(N,C), not h(C,1).
:- binds(Name), never(Name,C), h(C,1), not h(C,0).
:- binds(Name), invariant(Name,C), h(C,1), not h(C,0).

#show granted/1.
