% Puts the parts of several chores in one order. A part ends where an appliance starts to run.
%
%   part(P)         numbered in the order in which they were asked for
%   work(P,W)       how much there is to do in it
%   runs(P,T)       it starts an appliance, which runs for T
%   follows(Q,P)    Q is the next part of P's chore, so it needs that run to be over
%   needs(Q,P)      Q comes after P for another reason, such as an appliance that they share

{ before(P,Q); before(Q,P) } = 1 :- part(P), part(Q), P < Q.
:- before(P,Q), before(Q,R), before(R,P).
:- follows(Q,P), before(Q,P).
:- needs(Q,P), before(Q,P).

% Long runs start early; what waits for them comes late; and otherwise the order is as asked.
:~ before(P,Q), work(P,W), runs(Q,T). [W*T@3, P, Q]
:~ before(Q,R), follows(Q,P), runs(P,T). [T@2, Q, R]
:~ before(Q,P), P < Q. [1@1, P, Q]

#defined needs/2.
#show before/2.
