% Follows a given list of actions, script(T,A), and notes where it breaks.

#program base.

usable(A) :- script(_,A).
occurs(A,T) :- script(T,A).
point(0,0).
point(1,T) :- script(T,_).
previous(1,T-1,T) :- script(T,_).
end(T) :- T = #max { S : script(S,_); 0 }.

#program step(t).

broken(T,can(X,P)) :- occurs(A,T), requires(A,X,P), not can(X,P).
broken(T,C) :- occurs(A,T), needs(A,C), not h(C,T-1).
broken(T,rule(Name)) :- never(Name,C), point(1,T), h(C,T), not h(C,T-1).
unmet(C) :- end(T), due(C), not h(C,T).
