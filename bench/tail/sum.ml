(* An accumulating sum: a self tail call. *)

let rec sum (n : int) (total : int) : int =
  if n = 0 then total else sum (n - 1) (total + n)

let () = Printf.printf "%d\n" (sum (read_int ()) 0)
