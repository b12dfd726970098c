% Allocates subtasks to a team's members, so that the longest share is as short as it can be.
%
%   subtask(P)         P is a subtask
%   can(A,P)           actor A has a plan for subtask P
%   takes(A,P,S)       step S is in that plan
%   tied(P,Q)          one actor must do both, because their order matters
%   busy(A,N)          A has N steps more than the least busy, from earlier stages
%   length(L)          a share might have L steps

1 { does(A,P) : can(A,P) } 1 :- subtask(P).
:- tied(P,Q), does(A,P), not does(A,Q).

% A step that two subtasks have in common, such as opening one cupboard, is taken once.
step(A,S) :- does(A,P), takes(A,P,S).
lasts(L) :- busy(A,N), length(L), L - N <= #count { S : step(A,S) }.

#minimize { 1@2,L : lasts(L) }.
#minimize { 1@1,A,S : step(A,S) }.
#minimize { A@0,P : does(A,P) }.

#show does/2.
