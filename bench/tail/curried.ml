(* An unknown curried call: each step is found in a table, and takes its arguments one at a time.
   This is currying as OCaml programs have it: the compiler passes both arguments at once when it
   finds at run time that the callee takes two. *)

let steps : (int -> int -> int) array = Array.make 2 (fun _ total -> total)

let make_step (weight : int) (next : int) : int -> int -> int =
  Sys.opaque_identity (fun n total ->
      if n = 0 then total else steps.(next) (n - 1) (total + weight))

let () =
  steps.(0) <- make_step 1 1;
  steps.(1) <- make_step 2 0;
  Printf.printf "%d\n" (steps.(0) (read_int ()) 0)
