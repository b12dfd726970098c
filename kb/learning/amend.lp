% The smallest change to one action's schema that explains what the world did with it.
%
% Given: change(C,Oddness), for each change that contradicts no success;
%        surprise(S), for each refusal and each effect that the schema lacks;
%        explains(C,S).

{ made(C) : change(C,_) } 4.
explained(S) :- made(C), explains(C,S).

% Once may be chance.
:- made(C), #count { S : explains(C,S) } < 2.

#minimize { 1@3,S : surprise(S), not explained(S) }.
#minimize { 1@2,C : made(C) }.
#minimize { W@1,C : made(C), change(C,W) }.

#show made/1.
