(* Square roots by bisection: tail calls that pass doubles. *)

let rec bisect (target : float) (low : float) (high : float) : float =
  let middle = 0.5 *. (low +. high) in
  if high -. low < 1e-9 then middle
  else if middle *. middle < target then bisect target middle high
  else bisect target low middle

let rec sum_roots (n : int) (total : float) : float =
  if n = 0 then total
  else sum_roots (n - 1) (total +. bisect (float n) 0.0 (float n))

let () = Printf.printf "%d\n" (truncate (sum_roots (read_int ()) 0.0))
