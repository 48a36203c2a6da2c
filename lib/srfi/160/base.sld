;;; SRFI 160: the basic procedures on all numeric vectors.

(define-library (srfi 160 base)
  (import (ringtail core))
  (re-export (srfi 4))
  (export make-c64vector c64vector c64vector? c64vector-length c64vector-ref c64vector-set!
          c64vector->list list->c64vector make-c128vector c128vector c128vector? c128vector-length
          c128vector-ref c128vector-set! c128vector->list list->c128vector
          (rename %u8vector-element? u8?) (rename %s8vector-element? s8?)
          (rename %u16vector-element? u16?) (rename %s16vector-element? s16?)
          (rename %u32vector-element? u32?) (rename %s32vector-element? s32?)
          (rename %u64vector-element? u64?) (rename %s64vector-element? s64?)
          (rename %f32vector-element? f32?) (rename %f64vector-element? f64?)
          (rename %c64vector-element? c64?) (rename %c128vector-element? c128?)))
