banner: {text: Welcome}
