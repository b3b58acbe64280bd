from vspace.course.grade.check import check_assignment as check_assignment
