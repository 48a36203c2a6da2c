(DEFINE SIDES 4)
(DEFINE (Perimeter SIDE) (* Sides side))
