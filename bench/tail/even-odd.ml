(* Even and odd: mutual tail calls. *)

let rec is_even (n : int) : bool = if n = 0 then true else is_odd (n - 1)
and is_odd (n : int) : bool = if n = 0 then false else is_even (n - 1)

let () = print_endline (if is_even (read_int ()) then "even" else "odd")
