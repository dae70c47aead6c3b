secrets:
  database:
    stringData: {password: chosen-by-the-consumer}
