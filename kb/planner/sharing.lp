% Who of a team does which part of a goal.
%
%   part(P), can(A,P)  actor A has a plan for part P
%   takes(A,P,S)       step S is in that plan
%   tied(P,Q)          the order of these two matters
%   busy(A,N)          A has N steps more than the least busy, from earlier stages
%   length(L)          a share might have L steps

1 { does(A,P) : can(A,P) } 1 :- part(P).
:- tied(P,Q), does(A,P), not does(A,Q).

% A step that two parts have in common, such as opening one cupboard, is taken once.
step(A,S) :- does(A,P), takes(A,P,S).
lasts(L) :- busy(A,N), length(L), L - N <= #count { S : step(A,S) }.

#minimize { 1@2,L : lasts(L) }.
#minimize { 1@1,A,S : step(A,S) }.
#minimize { A@0,P : does(A,P) }.

#show does/2.
