% A goal's literals as conditions. Literal N is met by any option(N,F), or by count(N,K) things.

goal(N,met(N)) :- literal(N), not negated(N).
goal(N,no(met(N))) :- negated(N).
due(C) :- goal(_,C).
due(C) :- habit(C).
checked(C) :- due(C).
checked(C) :- never(_,C).
checked(C) :- frown(_,C).
checked(C) :- lasting(C).

means(met(N),F) :- option(N,F), not count(N,_), not ordered(N,_).
means(met(N),placed(N,X)) :- count(N,_), counts(N,X,_).
means(placed(N,X),F) :- counts(N,X,F).
quota(met(N),K) :- count(N,K).

% Deeds come in their order: ordered(N,M) says that N follows M, or 0 if it is the first.
gives(A,met(N)) :- ordered(N,0), option(N,did(V,X)), deed(A,V,X).
gives(A,met(N),met(M)) :- ordered(N,M), M > 0, option(N,did(V,X)), deed(A,V,X).

% A deed is best done with the scene set: the TV is watched once it is on.
frown(A,no(met(M))) :- asked(V,X), deed(A,V,X), literal(M), not ordered(M,_), not negated(M).

% What the user said not to do, and what this world has no action for.
never("the task says not to",did(V,X)) :- barred_deed(V,X).
requires(A,agent,able(V)) :- unavailable(V), deed(A,V,_).

% What has worked before wins among plans of one length.
frown(A,no(nothing)) :- remembered(_), usable(A), not remembered(A).

% What the world has refused before is left out of a second candidate.
{ wary } :- refused(_).
needs(A,no(shunning)) :- refused(A), action(A).
fluent(shunning) :- refused(_).
h(shunning,0) :- wary.
