(include "itself.inc")
